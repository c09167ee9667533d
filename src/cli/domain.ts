import { Command } from 'commander';
import { extname } from 'node:path';
import { badInput } from '../common/errors.js';
import { readFiles } from '../ingest/importing/files.js';
import { localName, spelledOut } from '../knowledge/rdf/ids.js';
import { isBlank, isLiteral, numberOf, textOf, type Quad, type Term } from '../knowledge/rdf/term.js';
import { rdf, rdfs, semrec } from '../knowledge/rdf/vocabulary.js';
import { parsedJson, readJson } from './json-file.js';
import { withKnowledgeBase } from './knowledge-base.js';
import { counted, dataOption, print } from './terminal.js';

const KEYS = 'id label itemClass feature userAttribute property weight role ratingScale min max mapping'.split(' ');

/** A domain in RDF, as JSON: `semrec:itemClass`, `semrec:feature` and so on, named as the JSON's keys are in the singular. */
async function domainsInRdf(path: string): Promise<object[]> {
  const quads: Quad[] = [];
  for await (const part of await readFiles([path])) if (part.type === 'rdf') quads.push(...part.quads);
  const stray = quads.find(({ predicate }) => predicate.startsWith(semrec('')) && !KEYS.includes(localName(predicate)));
  if (stray) throw badInput(`${path}: semrec:${localName(stray.predicate)} is none of ${KEYS.join(', ')}`);
  const all = (subject: Term, predicate: Term) =>
    quads.filter((quad) => quad.subject === subject && quad.predicate === predicate).map(({ object }) => object);
  const text = (subject: Term, predicate: Term) => all(subject, predicate).map(textOf).at(0);
  const number = (subject: Term, name: string) =>
    all(subject, semrec(name))
      .map((value) => numberOf(value) ?? textOf(value))
      .at(0);
  const idOf = (term: Term) => (isLiteral(term) ? textOf(term) : spelledOut(term));
  const weighed = (subject: Term, name: string) => {
    const entries = all(subject, semrec(name)).map((node) => ({
      property: idOf(all(node, semrec('property')).at(0) ?? node),
      label: text(node, semrec('label')) ?? (isBlank(node) ? text(node, rdfs('label')) : undefined),
      weight: number(node, 'weight'),
      role: text(node, semrec('role')),
    }));
    return entries.length > 0 ? entries : undefined;
  };
  return quads
    .filter(({ predicate, object }) => predicate === rdf('type') && object === semrec('Domain'))
    .map(({ subject }) => ({
      id: text(subject, semrec('id')) ?? localName(subject),
      label: text(subject, semrec('label')) ?? text(subject, rdfs('label')),
      itemClasses: all(subject, semrec('itemClass')).map(idOf),
      features: weighed(subject, 'feature'),
      userAttributes: weighed(subject, 'userAttribute'),
      ratingScale: all(subject, semrec('ratingScale'))
        .map((scale) => ({ min: number(scale, 'min'), max: number(scale, 'max') }))
        .at(0),
      mapping: all(subject, semrec('mapping'))
        .map((json) => parsedJson(path, textOf(json)))
        .at(0),
    }));
}

async function add(path: string, { data }: { data: string }): Promise<void> {
  const domains = extname(path).toLowerCase() === '.json' ? [await readJson(path)].flat() : await domainsInRdf(path);
  if (domains.length === 0) throw badInput(`${path}: nothing in it is a <${semrec('Domain')}>`);
  await withKnowledgeBase(data, { create: true }, async (base) => {
    for (const domain of domains) {
      const { setDomain } = await base.query<{ setDomain: Listed }>(
        'mutation ($domain: DomainInput!) { setDomain(domain: $domain) { id label itemCount } }',
        { domain },
      );
      print([lineOf(setDomain)]);
    }
  });
}

type Listed = { id: string; label: string; itemCount: number };

const lineOf = ({ id, label, itemCount }: Listed) =>
  `${id}${label === id ? '' : ` (${label})`}: ${counted(itemCount, 'item')}`;

export const domainCommand = (): Command =>
  new Command('domain')
    .description('List, add, change or remove domains.')
    .addCommand(
      new Command('list')
        .description('Print each domain.')
        .addOption(dataOption())
        .action(({ data }: { data: string }) =>
          withKnowledgeBase(data, { create: false }, async (base) =>
            print(
              (await base.query<{ domains: Listed[] }>('{ domains { id label itemCount } }', {})).domains.map(lineOf),
            ),
          ),
        ),
    )
    .addCommand(
      new Command('set')
        .description('Add the domains of a JSON or RDF file, or replace those with their ids.')
        .argument('<file>')
        .addOption(dataOption())
        .action(add),
    )
    .addCommand(
      new Command('remove')
        .description('Remove a domain. Its facts and feedback stay.')
        .argument('<id>')
        .addOption(dataOption())
        .action((id: string, { data }: { data: string }) =>
          withKnowledgeBase(data, { create: false }, async (base) => {
            await base.query('mutation ($id: ID!) { removeDomain(id: $id) { added } }', { id });
            print([`Removed the domain ${id}.`]);
          }),
        ),
    );
