import { createHash } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Command } from '../../knowledge/definitions/command.js';
import { isOtherThanUser } from '../access/access-scope.js';
import { forbidden, isUntrusted, type Caller } from '../access/caller.js';
import { Credentials, type AccessOptions } from '../access/credentials.js';
import { Rates, type RateOptions } from '../access/rates.js';
import type { Engine } from '../engine/engine.js';
import type { ReadNote } from '../engine/reader.js';
import type { RouteContext } from './respond.js';

/** A key counts for one caller and for the very same writes, so that reusing one by mistake loses nothing. */
function writeIds({ role, user }: Caller, key: string): (command: Command) => string {
  let count = 0;
  return (command) =>
    createHash('sha256')
      .update(JSON.stringify([role, user, key, count++, command]))
      .digest('base64url')
      .slice(0, 32);
}

/** Finds out who sent a request, counts it against their rate, and gives it the engine as they may use it. */
export class ContextFactory {
  readonly #credentials: Credentials;
  readonly #rates: Rates;

  constructor(
    private readonly engine: Engine,
    options: AccessOptions & RateOptions,
  ) {
    this.#credentials = new Credentials(options, (iri) => isOtherThanUser(engine.graph, iri));
    this.#rates = new Rates(options);
  }

  async contextOf(request: IncomingMessage): Promise<RouteContext> {
    const credentials = this.#credentials;
    const rates = this.#rates;
    const caller = await credentials.callerOf(request.headers.authorization).catch(async (error: unknown) => {
      await rates.admit(request);
      throw error;
    });
    const key = request.headers['idempotency-key'];
    const notes: ReadNote[] = [];
    return {
      caller,
      notes,
      inLane: await rates.admit(request, caller),
      engine: this.engine.for({
        isTrusted: caller.role === 'admin',
        idOf: key ? writeIds(caller, String(key)) : undefined,
        notes,
      }),
      visitors: {
        add: () =>
          (isUntrusted(caller) ? rates.admitVisitor(request) : Promise.resolve()).then(() => credentials.newVisitor()),
        verify: async (user, token) => {
          const holder = await credentials.holderOf(token);
          if (!holder.isVisitor || holder.user !== this.engine.graph.ids.term(user, 'user'))
            throw forbidden("That is not this visitor's token.");
        },
      },
    };
  }
}
