export const DAY_MS = 86_400_000;

/** Counted from 1970, in UTC. */
export const dayOf = (time: number): number => Math.floor(time / DAY_MS);

/** A time of exactly midnight in UTC was most likely given as a day, and may mean any moment of it. */
export const isWholeDay = (time: number): boolean => time % DAY_MS === 0;

export const latestMomentOf = (time: number): number => (isWholeDay(time) ? time + DAY_MS - 1 : time);
