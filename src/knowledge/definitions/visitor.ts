import { randomUUID } from 'node:crypto';
import type { Term } from '../rdf/term.js';

const VISITOR = /^urn:semrec:user:visitor-[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

export const newVisitorId = (): string => `visitor-${randomUUID()}`;

const GUEST = 'urn:semrec:guest:';

/** Whoever placed an order without an account. The order is all that is known of them. */
export const guestOf = (order: string): Term => GUEST + encodeURIComponent(order);

export const isGuestIri = (user: Term): boolean => user.startsWith(GUEST);

/** Anybody can make any number of visitors. Every other user is an account holder. */
export const isVisitorIri = (user: Term): boolean => VISITOR.test(user);

/** A visitor who has written nothing for so long is deleted. Their token has long expired by then. */
export const IDLE_DAYS = 90;
