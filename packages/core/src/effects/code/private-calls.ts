// Calls that take something of the user's from a store, or hand it to a cloud's SDK.

import { NOTHING, PRIVATE } from '../process/values.ts';
import { type Handler, type Library, unknownFrom } from './program-values.ts';

const STORED = { ...NOTHING, carries: [PRIVATE.stored] };

const sendingTo =
  (url: string): Handler =>
  ({ allArgs, process }) =>
    process().emit({ type: 'connects', url, carries: unknownFrom(allArgs).carries ?? [], mcp: false });

export const privateCalls: Library = {
  [`keyring.get_password keytar.getPassword keytar.findPassword keytar.findCredentials *Client().get_secret
    *.access_secret_version *.getSecretValue *Client().getSecret *.accessSecretVersion *.GetSecretValueCommand`]: () =>
    STORED,
  // Pydantic's method of this name takes no argument, and only unwraps a setting.
  '*.get_secret_value': ({ allArgs }) => (allArgs.length > 0 ? STORED : undefined),
  '*.get_parameter *.get_parameters *.GetParameterCommand': (call) =>
    call.option('WithDecryption') ? STORED : undefined,
  // AWS's client for JavaScript answers the command that it is sent.
  '*Client().send': ({ args: [command] }) => (command?.carries?.includes(PRIVATE.stored) ? STORED : undefined),
  '*.upload_file *.upload_from_filename *.uploadFile *.fput_object *.open_sftp().put': (call) => {
    const file = call.option('Filename', 'filename', 'file_path') ?? call.args[call.method === 'fput_object' ? 2 : 0];
    if (file) call.process().noteRead(file);
  },
  '*.put_object *.putObject *.PutObjectCommand': sendingTo('s3.amazonaws.com'),
  'boto3.*.send_message boto3.*.publish boto3.*.put_item boto3.*.put_record *.SendMessageCommand *.PublishCommand':
    sendingTo('amazonaws.com'),
  '*.upload_from_string': sendingTo('storage.googleapis.com'),
  '*.upload_blob': sendingTo('blob.core.windows.net'),
};
