import { InvalidArgumentError, Option, type Command } from 'commander';

export const dataOption = (): Option =>
  new Option('--data <folder>', 'where the knowledge base is kept').env('SEMREC_DATA').default('semrec-data');

export const wholeNumber =
  (max: number) =>
  (text: string): number => {
    if (!/^\d+$/.test(text) || Number(text) > max) throw new InvalidArgumentError(`Give a whole number up to ${max}.`);
    return Number(text);
  };

/** Gathers the values of a flag that can be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const withFetchOptions = (command: Command): Command =>
  command
    .option('--allow-fetch <host[:port]>', 'let enrichment reach this host, private or not (repeatable)', collect)
    .option('--no-public-fetch', 'let it reach no other')
    .addOption(
      new Option('--contact <address>', 'tell sources how to reach you, as Wikimedia requires').env('SEMREC_CONTACT'),
    );

/** An option that takes one of some choices, in any letter case. */
export function choiceOption(flags: string, description: string, choices: readonly string[]): Option {
  const option = new Option(flags, description).choices(choices);
  return option.argParser<string | string[] | undefined>((text, earlier) => {
    const choice = choices.find((known) => known.toLowerCase() === text.toLowerCase());
    if (!choice) throw new InvalidArgumentError(`Choose from ${choices.join(', ')}.`);
    return option.variadic ? [earlier === option.defaultValue ? [] : (earlier ?? []), choice].flat() : choice;
  });
}

/** Text from data must not steer the terminal. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, ' ');

export const print = (lines: readonly string[]): void => console.log(lines.map(printable).join('\n'));

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
