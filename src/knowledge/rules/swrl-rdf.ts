import { at, badInput, quoted } from '../../common/errors.js';
import { advised, remark } from '../../common/remarks.js';
import { option } from '../definitions/remedies.js';
import type { Node } from '../index/tables/dictionary.js';
import { localName } from '../rdf/ids.js';
import { isBlank, textOf, type Term, type Triple } from '../rdf/term.js';
import { COMMON_PREFIXES, owl, rdf, rdfs } from '../rdf/vocabulary.js';
import type { Argument, Call } from './call.js';
import type { Atom, Rule } from './rule.js';
import { atomOf, ruleOf } from './swrl-text.js';
import type { World } from './world.js';

const swrl = (name: string) => COMMON_PREFIXES.swrl + name;
const IS_ENABLED = 'http://swrl.stanford.edu/ontologies/3.3/swrla.owl#isRuleEnabled';
const MAX_LIST = 100;

/** Whether adding or removing this could change a rule, given that there are some in RDF. */
export const mayBePartOfRule = ({ predicate, object }: Triple): boolean =>
  isRuleVocabulary({ predicate, object }) || [rdf('first'), rdf('rest'), rdfs('label'), IS_ENABLED].includes(predicate);

export const isRuleVocabulary = ({ predicate, object }: Omit<Triple, 'subject'>): boolean =>
  predicate.startsWith(COMMON_PREFIXES.swrl) || (predicate === rdf('type') && object.startsWith(COMMON_PREFIXES.swrl));

/** SWRL as ontology editors save it. Only local facts count. */
export function rulesInRdf(world: World): Rule[] {
  const { terms } = world;
  const local = (subject: Node | undefined, predicate: Term, object?: Node) =>
    world.match(subject, terms.find(predicate), object).filter(({ origin }) => origin === 'local');
  const valuesOf = (subject: Term, predicate: Term) =>
    [...new Set(local(terms.find(subject), predicate).map(({ object }) => terms.term(object)))].sort();
  const only = (subject: Term, predicate: Term) => {
    const values = valuesOf(subject, predicate);
    if (values.length !== 1)
      throw badInput(
        advised(
          `it needs one ${localName(predicate)}, and has ${values.length}`,
          remark`; import a changed file with ${option('replace')}`,
        ),
      );
    return values[0];
  };
  const listAt = (start: Term) => {
    const members: Term[] = [];
    for (let cell = start; cell !== rdf('nil'); cell = only(cell, rdf('rest'))) {
      if (members.push(only(cell, rdf('first'))) > MAX_LIST)
        throw badInput('it has a list that is too long, or has no end');
    }
    return members;
  };
  const argumentOf = (term: Term): Argument =>
    valuesOf(term, rdf('type')).includes(swrl('Variable')) ? { variable: term } : { term };

  function atomAt(node: Term, place: string): Atom | Call {
    const kind = valuesOf(node, rdf('type'))
      .find((type) => type.startsWith(swrl('')))
      ?.slice(swrl('').length);
    const part = (name: string) => at(place, () => only(node, swrl(name)));
    const over = (operator: Term, count: number) => {
      if (isBlank(operator)) throw badInput(`${place}: class and property expressions are not supported`);
      return atomOf({ term: operator }, ['argument1', 'argument2'].slice(0, count).map(part).map(argumentOf), place);
    };
    switch (kind) {
      case 'ClassAtom':
        return over(part('classPredicate'), 1);
      case 'IndividualPropertyAtom':
      case 'DatavaluedPropertyAtom':
        return over(part('propertyPredicate'), 2);
      case 'SameIndividualAtom':
        return over(owl('sameAs'), 2);
      case 'DifferentIndividualsAtom':
        return over(owl('differentFrom'), 2);
      case 'BuiltinAtom': {
        if (!part('builtin').startsWith(COMMON_PREFIXES.swrlb))
          throw badInput(`${place}: the built-in <${part('builtin')}> is not supported`);
        return atomOf({ term: part('builtin') }, listAt(part('arguments')).map(argumentOf), place);
      }
      default:
        throw badInput(`${place}: ${kind ? `swrl:${kind}` : 'an atom without a type'} is not supported`);
    }
  }

  const nodes = [
    ...new Set(local(undefined, rdf('type'), terms.find(swrl('Imp'))).map(({ subject }) => terms.term(subject))),
  ].sort();
  return nodes
    .filter((node) => !valuesOf(node, IS_ENABLED).some((value) => textOf(value) === 'false'))
    .map((node, n) => {
      const name =
        textOf(valuesOf(node, rdfs('label')).at(0) ?? '') || (isBlank(node) ? `RDF rule #${n + 1}` : localName(node));
      const atomsOf = (side: string) =>
        listAt(only(node, swrl(side))).map((atom, k) => atomAt(atom, `atom ${k + 1} of its ${side}`));
      return at(`the rule ${quoted(name)}`, () => ruleOf(name, atomsOf('body'), atomsOf('head')));
    });
}
