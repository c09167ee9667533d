import { InvalidArgumentError, Option, type Command } from 'commander';
import { messageOf } from '../common/errors.js';
import type { ArgumentDeclaration } from '../knowledge/definitions/arguments/declaration.js';
import { DECLARED_ARGUMENTS } from '../knowledge/definitions/arguments/requests.js';
import { FEEDBACK_KINDS } from '../knowledge/definitions/feedback.js';
import { STRATEGIES } from '../knowledge/definitions/strategy.js';
import { parseNumber } from '../knowledge/rdf/term.js';
import { choiceOption, collect, wholeNumber } from './terminal.js';

/** The user is the command's own argument, and it prints no cursor or token to come back with. */
export const FLAG_ARGUMENTS = DECLARED_ARGUMENTS.filter(([name]) => !['user', 'after', 'relax'].includes(name));

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InvalidArgumentError(`It is not JSON: ${messageOf(error)}`);
  }
}

function parseFraction(text: string): number {
  const number = parseNumber(text);
  if (number === undefined) throw new InvalidArgumentError('Give a number.');
  return number;
}

function optionFor(name: string, { type, description, max = Infinity }: ArgumentDeclaration): Option {
  const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  switch (type) {
    case 'Boolean':
      return new Option(flag, description);
    case 'Int':
      return new Option(`${flag} <count>`, description).argParser(wholeNumber(max));
    case 'Float':
      return new Option(`${flag} <number>`, description).argParser(parseFraction);
    case 'String':
      return new Option(`${flag} <text>`, description);
    case 'ID':
      return new Option(`${flag} <id>`, description);
    case '[ID]':
      return new Option(`${flag} <id>`, `${description} Repeat the flag for more.`).argParser(collect);
    case '[FeedbackKind]':
      return choiceOption(`${flag} <kinds...>`, description, FEEDBACK_KINDS);
    case 'Strategy':
      return choiceOption(`${flag} <name>`, description, STRATEGIES);
    default:
      return new Option(`${flag} <json>`, description).argParser(parseJson);
  }
}

export function withArgumentOptions(command: Command): Command {
  for (const [name, argument] of FLAG_ARGUMENTS) command.addOption(optionFor(name, argument));
  return command;
}
