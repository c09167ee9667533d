type Effect = () => void;

let held: Effect[] | undefined;

/** For the little that a read changes, such as a count. A read may be run again, and only its last run counts. */
export function whenAnswered(effect: Effect): void {
  if (held) held.push(effect);
  else effect();
}

/** Runs a read, and gives its effects for the caller to carry out or drop. */
export function holdingEffects<T>(read: () => T): { result: T; effects: Effect[] } {
  const outer = held;
  const effects: Effect[] = [];
  held = effects;
  try {
    return { result: read(), effects };
  } finally {
    held = outer;
  }
}
