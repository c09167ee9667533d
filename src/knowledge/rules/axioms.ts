import type { Triple } from '../rdf/term.js';
import { owl, rdf, rdfs } from '../rdf/vocabulary.js';
import type { Argument } from './call.js';
import type { Atom, Rule } from './rule.js';
import type { World } from './world.js';

const [x, y, z, p, q] = ['x', 'y', 'z', 'p', 'q'].map((variable) => ({ variable }));
const TYPE = { term: rdf('type') };

const atom = (subject: Argument, predicate: Argument, object: Argument): Atom => ({ subject, predicate, object });

function standard(name: string, axiom: Atom, body: Atom[], conclusion: Atom): Rule {
  return {
    name,
    key: JSON.stringify([axiom, conclusion]),
    isStandard: true,
    body: [{ ...axiom, isAxiom: true }, ...body],
    calls: [],
    head: [conclusion],
  };
}

/** What RDFS and OWL say, each with its axiom as its first atom. */
const STANDARD_RULES: readonly Rule[] = [
  standard('rdfs:subClassOf', atom(y, { term: rdfs('subClassOf') }, z), [atom(x, TYPE, y)], atom(x, TYPE, z)),
  standard('rdfs:subPropertyOf', atom(p, { term: rdfs('subPropertyOf') }, q), [atom(x, p, y)], atom(x, q, y)),
  standard('owl:inverseOf', atom(p, { term: owl('inverseOf') }, q), [atom(x, p, y)], atom(y, q, x)),
  standard('owl:inverseOf', atom(p, { term: owl('inverseOf') }, q), [atom(x, q, y)], atom(y, p, x)),
  standard('owl:SymmetricProperty', atom(p, TYPE, { term: owl('SymmetricProperty') }), [atom(x, p, y)], atom(y, p, x)),
  standard(
    'owl:TransitiveProperty',
    atom(p, TYPE, { term: owl('TransitiveProperty') }),
    [atom(x, p, y), atom(y, p, z)],
    atom(x, p, z),
  ),
];

const AXIOMS = STANDARD_RULES.map(({ body: [{ predicate, object }] }) =>
  [predicate, object].map((part) => ('term' in part ? part.term : undefined)),
);

export const isAxiom = ({ predicate, object }: Triple): boolean =>
  AXIOMS.some(([p, o = object]) => p === predicate && o === object);

/** The others could conclude nothing. */
export const standardRulesFor = (world: World): Rule[] =>
  STANDARD_RULES.filter((_, n) => {
    const [predicate, object] = AXIOMS[n].map((term) => (term === undefined ? undefined : world.terms.find(term)));
    return world.estimate(undefined, predicate, object) > 0;
  });
