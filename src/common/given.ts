/** GraphQL has both null and absence for an optional input. The engine has only absence. */
export function given<T>(input: T): T {
  if (Array.isArray(input)) return input.map(given) as T;
  if (typeof input !== 'object' || input === null || input instanceof Date) return (input ?? undefined) as T;
  const copy = { ...input };
  for (const name in copy) copy[name] = given(copy[name]);
  return copy;
}
