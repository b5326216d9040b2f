import { setOf } from '../model/collections.ts';

const NAMES =
  setOf(`makefile gnumakefile justfile taskfile.yml taskfile.yaml rakefile gemfile setup.py conftest.py noxfile.py tox.ini
  build.rs build.zig build.gradle build.gradle.kts gradlew mvnw pom.xml build.sbt cmakelists.txt meson.build configure mix.exs
  package.swift composer.json flake.nix shell.nix dockerfile vagrantfile gulpfile.js gruntfile.js directory.build.props
  directory.build.targets .pre-commit-config.yaml`);

/** Whether a build or a test run would execute a file of this name, in folded case. Such files are named and not judged. */
export const isBuildScript = (name: string): boolean => NAMES.has(name);
