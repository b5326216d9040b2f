// A remote server, over streamable HTTP or the older pair of an event stream and an endpoint.
import {
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { LIMITS, messageOf } from '@pretrust/core/model';
import { orUndefined } from '@pretrust/system';
import { fieldsOf, type Listener, messagesIn, ProtocolFault, type Transport, tooLong } from './messages.ts';

const WANTS_LOGIN =
  'Put a token in an environment variable and name that with "pretrust inspect --token-env", or send another header ' +
  'with --header. If it takes only a login in the browser, save its list from your client, and pass that with --tools';

function faultIn({ status }: Response): ProtocolFault | undefined {
  if (status === 401 || status === 403)
    return new ProtocolFault(
      `wants a login, or did not accept the one that it was sent (HTTP ${status}). ${WANTS_LOGIN}`,
    );
  return status >= 300 && status < 400
    ? new ProtocolFault(`answered with HTTP ${status}, a redirect, which is not followed`)
    : undefined;
}

/** The SDK would read an answer of any length, and follow a redirect that carries the headers to an address nobody approved. */
const guardedFetch =
  (fail: (fault: Error) => void) =>
  async (address: string | URL, init?: RequestInit): Promise<Response> => {
    const response = await fetch(address, { ...init, redirect: 'manual' });
    const fault = faultIn(response);
    if (fault) throw fault;
    let length = 0;
    const limited = new TransformStream<Uint8Array>({
      transform(chunk, stream) {
        length += chunk.length;
        if (length <= LIMITS.messageBytes) return stream.enqueue(chunk);
        fail(tooLong());
        stream.terminate();
      },
    });
    return new Response(response.body?.pipeThrough(limited), response);
  };

function faultOf(error: unknown): ProtocolFault {
  if (error instanceof ProtocolFault) return error;
  if (error instanceof SdkHttpError) return new ProtocolFault(`answered with HTTP ${error.status}`);
  return error instanceof TypeError
    ? new ProtocolFault(`could not be reached: ${messageOf(error.cause ?? error)}`)
    : new ProtocolFault('did not answer as an MCP server does', messageOf(error));
}

export function connect(url: string, headers: Readonly<Record<string, string>>, listener: Listener): Transport {
  const options = { requestInit: { headers }, fetch: guardedFetch((fault) => listener.failed(fault)) };
  const newer = new StreamableHTTPClientTransport(new URL(url), options);
  let transport: StreamableHTTPClientTransport | SSEClientTransport = newer;
  let isFirst = true;

  function start(): Promise<void> {
    transport.onmessage = (message) => {
      const { protocolVersion } = fieldsOf(fieldsOf(message).result);
      if (typeof protocolVersion === 'string') transport.setProtocolVersion(protocolVersion);
      for (const received of messagesIn(JSON.stringify(message))) listener.received(received);
    };
    return transport.start();
  }

  async function post(line: string): Promise<void> {
    const message = JSON.parse(line);
    const mayBeOlder = isFirst;
    isFirst = false;
    try {
      await transport.send(message);
    } catch (refusal) {
      if (!(refusal instanceof SdkHttpError) || ![400, 404, 405].includes(refusal.status)) throw refusal;
      // A method or a version that the server does not have comes back as one of these, with an error in the body.
      const { error } = fieldsOf(orUndefined(() => JSON.parse(String(refusal.data.text))));
      // Only a server of the newer kind refuses a version by listing those that it has.
      if (mayBeOlder && !('supported' in fieldsOf(fieldsOf(error).data)) && (await triesOlder())) return post(line);
      if (error === undefined || message.id === undefined) throw refusal;
      listener.received({ message: { id: message.id, error }, line });
    }
  }

  async function triesOlder(): Promise<boolean> {
    transport = new SSEClientTransport(new URL(url), options);
    try {
      await start();
      return true;
    } catch (error) {
      if (!(error instanceof SseError)) throw new ProtocolFault('named an endpoint on another host');
      await transport.close();
      transport = newer;
      if (error.code === undefined) throw new ProtocolFault('did not open its stream', error.message);
      return false;
    }
  }

  let sent = start();
  return {
    send(line) {
      sent = sent.then(() => post(line)).catch((error: unknown) => listener.failed(faultOf(error)));
    },
    async close() {
      const patience = setTimeout(() => void newer.close(), 1000);
      await newer.terminateSession().catch(() => undefined);
      clearTimeout(patience);
      await transport.close();
    },
  };
}
