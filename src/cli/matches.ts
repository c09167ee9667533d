import { Command } from 'commander';
import { MATCH_STATUSES, type Match, type MatchStatus } from '../knowledge/definitions/match.js';
import { withKnowledgeBase } from './knowledge-base.js';
import { pagesOf, type KnowledgeBase } from './remote.js';
import { choiceOption, dataOption, print } from './terminal.js';

const LIST = `query ($status: MatchStatus, $after: String) { page: matches(status: $status, first: 1000, after: $after) {
  nodes { item { id label } source status link why candidates { iri label why } } pageInfo { hasNextPage endCursor } } }`;

type Entry = Match & { item: { id: string; label: string } };
type Flags = { data: string; status: MatchStatus; json?: boolean };

const linesOf = ({ item, link, why, candidates }: Entry) =>
  link
    ? [`${item.label} (${item.id}): ${link}  ${why}`]
    : [`${item.label} (${item.id}): ${why}`, ...candidates.map((one) => `  ${one.iri}  ${one.label}. ${one.why}`)];

async function list(base: KnowledgeBase, { status, json }: Flags): Promise<void> {
  for await (const nodes of pagesOf<Entry>(base, LIST, { status })) {
    if (nodes.length > 0) print(nodes.flatMap((entry) => (json ? JSON.stringify(entry) : linesOf(entry))));
    else console.error(`No item has the status ${status}.`);
  }
}

const decision = (verb: 'accept' | 'reject', description: string, usual: string, done: string) =>
  new Command(verb)
    .description(description)
    .argument('<item>', 'its id')
    .argument('[iri]', `a candidate (default: ${usual})`)
    .addOption(dataOption())
    .action((item: string, iri: string | undefined, { data }: Flags) =>
      withKnowledgeBase(data, { create: false }, async (base) => {
        await base.query(`mutation ($item: ID!, $iri: ID) { ${verb}Match(item: $item, iri: $iri) { added } }`, {
          item,
          iri,
        });
        print([done]);
      }),
    );

export const matchesCommand = (): Command =>
  new Command('matches')
    .description('Review the links that enrichment has made, or is not sure of.')
    .addCommand(
      new Command('list')
        .description('Print the items that were looked for, with their candidates and what speaks for each.')
        .addOption(choiceOption('--status <status>', 'which of them', MATCH_STATUSES).default('DOUBTFUL'))
        .option('--json', 'print JSON Lines')
        .addOption(dataOption())
        .action((flags: Flags) => withKnowledgeBase(flags.data, { create: false }, (base) => list(base, flags))),
      { isDefault: true },
    )
    .addCommand(
      decision('accept', 'Link an item.', 'the first', 'Linked. `semrec enrich` fetches whatever it leads to.'),
    )
    .addCommand(decision('reject', 'Take a link or a candidate away for good.', 'the link, or else all', 'Rejected.'));
