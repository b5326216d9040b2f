- id: pretrust
  name: Pretrust
  description: Reports what the repository makes editors, agents and git run.
  entry: pretrust scan .
  language: system
  pass_filenames: false
  always_run: true
