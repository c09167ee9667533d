import { engineWith } from './engine.js';

/** In everything that is closed, and in nothing else. */
export const MARK = /zq|7331|7,331|7,300/i;

const product = (n, more = '') => `item:p${n} a ex:Item ; rdfs:label "Poster ${n}" ; ex:price ${10 * n} ;
  ex:brand ex:${n % 2 ? 'acme' : 'bolt'} ; ex:category ex:${n % 3 ? 'prints' : 'maps'} ; ex:colour "${n % 2 ? 'red' : 'blue'}" ;
  ex:zqCost 7331.${n} ; ex:zqMargin 0.7331${n} ; ex:zqGrade "zq grade ${n % 2}" ; ex:zqSupplier ex:zqWorks${n % 2} ;
  ex:zqSummary "A zqsecret." ;  ex:created "2026-01-0${n}"^^xsd:date ;
  ex:zqShelf ex:zqBack ${more} .`;

const withdrawnProduct = (
  id,
) => `item:${id} a ex:Item ; rdfs:label "zq ${id}" ; ex:price 73310 ; dbo:zqRarity "zq rare" ;
  ex:brand ex:zqBrand , ex:acme ; ex:category ex:zqBanned , ex:prints ; ex:colour "zq green" , "red" ; ex:size "zq huge" ;
  ex:isRelatedTo item:p2 , item:p4 .`;

const person = (
  id,
  likes,
) => `user:${id} foaf:name "zq ${id}" ; ex:town ex:Ulm ; ex:zqRisk "zq high" ; ex:address ex:zqHome ;
  foaf:topic_interest ex:zqHobby , ex:maps ; did:LIKE ${likes.map((item) => `item:${item}`).join(' , ')} .
  user:${id} <urn:semrec:feedback:RATING?value=5> item:p6 . user:${id} <urn:semrec:feedback:RATING?value=1> item:p7 .`;

const SHOP = `
  ${[2, 3, 4, 5, 6, 7, 8].map((n) => product(n)).join('\n')}
  ${product(1, '; ex:isRelatedTo item:zqHidden , item:zqDeleted , item:banned , item:p3 ; ex:zqTwin item:p5 ; ex:author user:zqBen')}
  ${['zqHidden', 'zqDeleted', 'banned', 'gone'].map(withdrawnProduct).join('\n')}
  ex:acme rdfs:label "Acme" ; ex:zqContact "zq@acme.example" . ex:bolt rdfs:label "Bolt" . ex:Ulm rdfs:label "Ulm" .
  ex:zqWorks0 rdfs:label "zq Works" ; ex:country "zq land" . ex:zqBrand rdfs:label "zq Brand" . ex:zqHome rdfs:label "zq Street" .
  ex:prints skos:broader ex:art . ex:maps skos:broader ex:art . ex:unused skos:broader ex:art .
  ex:zqBanned skos:broader ex:zqVice . ex:zqBack skos:broader ex:zqStore .
  ${['zqBen', 'zqCy', 'zqDi', 'zqEd', 'zqFay', 'zqGil'].map((id) => person(id, ['p1', 'p4', 'banned', 'zqHidden', 'zqDeleted'])).join('\n')}
  user:ada foaf:name "Ada" ; ex:town ex:Ulm ; ex:zqRisk "zq high" ; ex:budget 75 ; ex:zqLimit 7331.6 ; foaf:topic_interest ex:art ;
    did:LIKE item:p1 , item:banned ; did:CONSUME item:gone ; <urn:semrec:feedback:RATING?value=4> item:p2 .`;

const RULES = `zq-push: zqRisk(?u, ?risk) ^ zqGrade(?item, "zq grade 1") -> semrec:likes(?u, ?item)
  zq-match: zqSupplier(?a, ?works) ^ zqSupplier(?b, ?works) -> semrec:suggests(?a, ?b)
  zq-sale: zqMargin(?item, ?margin) -> ex:onSale(?item, true)`;

/** A shop whose costs, withdrawn items and other customers are marked. Ada liked "banned" and bought "gone". */
export async function markedShop() {
  const engine = await engineWith(SHOP);
  await engine.execute({ type: 'setRules', name: 'advice', swrl: RULES });
  await engine.execute({
    type: 'updateSettings',
    settings: {
      roles: ['ex:zqMargin', 'ex:zqLimit'].map((property) => ({ property, role: 'PRIVATE' })),
      policies: [{ name: 'zq policy', where: { not: { property: ['ex:zqCost'], oneOf: [7331.8] } } }],
      requirements: [
        { userProperty: 'ex:budget', itemProperty: ['ex:price'], relation: 'AT_MOST' },
        { userProperty: 'ex:zqLimit', itemProperty: ['ex:zqCost'], relation: 'AT_MOST' },
      ],
    },
  });
  const prefer = [
    { where: { property: ['ex:zqMargin'], min: 0.1 }, weight: 1 },
    { where: { property: ['ex:zqGrade'], oneOf: ['zq grade 0'] }, weight: -0.1 },
  ];
  const scenarios = {
    home: { prefer },
    lean: { where: { property: ['ex:zqCost'], max: 7331.55 }, distinctBy: ['ex:zqGrade'] },
    empty: { where: { property: ['ex:zqCost'], max: 7331 } },
  };
  for (const [name, saved] of Object.entries(scenarios))
    await engine.setScenario({ name, holdout: 0, arguments: saved });
  const rules = {
    featured: {
      pins: [
        { item: 'zqHidden', place: 1 },
        { item: 'p3', place: 2 },
      ],
      boosts: prefer,
      caps: [{ property: 'ex:zqGrade', share: 0.5 }],
      variants: [{ name: 'zq variant', share: 0, arguments: {} }],
    },
    because: { row: 'LIKE_OWN_ITEM' },
    more: { row: 'MORE_OF_OWN_FACT' },
    graded: { row: 'MORE_OF_OWN_FACT', property: 'ex:zqGrade' },
  };
  for (const [name, rule] of Object.entries(rules))
    await engine.execute({ type: 'setScenario', scenario: { name, holdout: 0, arguments: {}, ...rule } });
  for (const id of ['zqHidden', 'banned']) await engine.execute({ type: 'hideItem', id });
  for (const id of ['zqDeleted', 'gone']) await engine.execute({ type: 'deleteItem', id });
  return engine;
}
