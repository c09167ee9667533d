import { type Command, InvalidArgumentError, Option } from 'commander';
import { badInput } from '../common/errors.js';
import { LOG_LEVELS } from '../common/log.js';
import type { WebOptions } from '../ingest/linked-data/options.js';
import { LIMITED_KEYS } from '../serve/access/caller.js';
import type { ClusterOptions } from '../serve/cluster/cluster.js';
import type { ApiOptions } from '../serve/http/api.js';
import { choiceOption, withFetchOptions } from './terminal.js';

type KeyNames = 'keys' | 'jwtSecret' | (typeof LIMITED_KEYS)[number]['option'];

export interface ServeFlags extends WebOptions, Omit<ApiOptions, KeyNames | 'cluster'>, Partial<ClusterOptions> {
  readonly data: string;
  readonly host: string;
  readonly port: number;
  readonly enrich?: boolean;
  readonly logLevel?: string;
  readonly reserveMegabytes?: number;
}

const variableOf = (option: Option) => `SEMREC_${option.name().toUpperCase().replaceAll('-', '_')}`;
const withVariable = (option: Option) => option.env(variableOf(option));
const separated = (text: string, earlier: string[] = []) => [
  ...earlier,
  ...text
    .split(',')
    .map((part) => part.trim())
    .filter(Boolean),
];

const between = (min: number, max: number) => (text: string) => {
  if (!/^\d+$/.test(text) || Number(text) < min || Number(text) > max)
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  return Number(text);
};

/** Commander takes any value of a switch's variable for "on", even "false". */
export function switchIn(variable: string): boolean | undefined {
  const text = process.env[variable]?.trim().toLowerCase();
  if (text && text !== 'true' && text !== 'false') throw badInput(`${variable} must be true or false.`);
  return text ? text === 'true' : undefined;
}

/** Secrets have no flags, since anybody on the machine can read a command line. */
export const secretIn = (variable: string): string | undefined => process.env[variable]?.trim() || undefined;

export const withAddressOptions = (command: Command): Command =>
  command
    .addOption(
      withVariable(
        new Option('--port <number>', 'the port to listen on; 0 picks a free one')
          .default(4000)
          .argParser(between(0, 65_535)),
      ),
    )
    .addOption(withVariable(new Option('--host <address>', 'the address to listen on').default('127.0.0.1')));

export function withServeOptions(command: Command): Command {
  const add = <T>(flags: string, description: string, parse?: (text: string, earlier: T) => T) => {
    const option = withVariable(new Option(flags, description));
    command.addOption(parse ? option.argParser(parse) : option);
  };
  withFetchOptions(withAddressOptions(command))
    .option('--enrich', 'look up unknown topics and new items in the background (env: SEMREC_ENRICH)')
    .option('--subgraph', 'be an Apollo Federation subgraph (env: SEMREC_SUBGRAPH)')
    .addOption(
      withVariable(
        choiceOption('--log-level <level>', 'of the JSON lines on standard error', LOG_LEVELS).default('info'),
      ),
    );
  add('--threads <count>', 'how many threads answer queries (default: one for each core)', between(1, 256));
  add('--reserve-megabytes <count>', 'refuse writes while the disk has less free (default: 64)', between(0, 2 ** 40));

  command.optionsGroup(
    `Access (keys come from SEMREC_ADMIN_KEY, ${LIMITED_KEYS.map(({ variable }) => variable).join(', ')} and SEMREC_JWT_SECRET):`,
  );
  command.option('--public', "let anybody read the catalogue and get a visitor's token (env: SEMREC_PUBLIC)");
  add('--allow-origin <origins>', 'let pages of these origins call the API', separated);
  add(
    '--cache-seconds <count>',
    'let browsers and proxies keep answers to GET queries without a token',
    between(0, 3600),
  );
  add('--jwks-url <url>', "where the keys that sign users' tokens are");
  add('--jwt-issuer <text>', 'the "iss" that tokens must have');
  add('--jwt-audience <text>', 'the "aud" that tokens must have, or without one, their "client_id"');
  add('--rate-limit <count>', 'requests a minute for each user or address (default: 600)', between(1, 1e9));
  add('--trust-proxy <count>', 'how many proxies in front add to X-Forwarded-For', between(0, 10));

  command.optionsGroup('Cluster:');
  add('--nats <urls>', 'join or found a cluster on these NATS servers', separated);
  add('--nats-name <name>', 'of its stream and buckets (default: semrec)');
  add('--nats-replicas <count>', 'of those, when they are made (default: 3)', between(1, 5));
  add(
    '--nats-megabytes <count>',
    'their size together, when they are made (default: no limit, unless the account requires one)',
    between(1, 2 ** 30),
  );
  add('--nats-creds <file>', 'a NATS credentials file');
  add('--nats-cert <file>', 'a client certificate, in PEM');
  add('--nats-key <file>', 'its key, unless that is in the same file');
  add('--trim-after <count>', 'writes after which the log is trimmed (default: 100000)', between(1, 1e9));
  return command;
}
