/** A catalogue small enough to judge by eye. Ada liked Alien; Ben and Cy make Amélie the most popular. */
export const FILMS = `
  item:alien a ex:Film ; rdfs:label "Alien"@en ; dbo:director ex:scott ; dbo:genre ex:scifi ; dbo:subsequentWork item:aliens ;
    schema:datePublished "1979"^^xsd:gYear ; ex:minutes 117 ; ex:classic true .
  item:aliens a ex:Film ; rdfs:label "Aliens"@en ; dbo:director ex:cameron ; dbo:genre ex:scifi .
  item:gladiator a ex:Film ; rdfs:label "Gladiator"@en ; dbo:director ex:scott ; dbo:genre ex:epic .
  item:titanic a ex:Film ; rdfs:label "Titanic"@en ; dbo:director ex:cameron ; dbo:genre ex:romance .
  item:amelie a ex:Film ; rdfs:label "Amélie"@en-GB , "Die fabelhafte Welt der Amélie"@de ; dbo:genre ex:romance .
  item:dune a ex:Book ; schema:name "Dune" ; dbo:genre ex:scifi .
  item:emma a ex:Book ; dct:title "Emma" .
  ex:scott a ex:Director ; foaf:name "Ridley Scott" . ex:cameron a ex:Director ; foaf:name "James Cameron" .
  ex:scifi skos:prefLabel "Science fiction"@en , "Science-Fiction"@de ; skos:altLabel "SF" .
  user:ada foaf:name "Ada" ; did:LIKE item:alien .
  user:ben did:LIKE item:amelie , item:titanic .
  user:cy did:LIKE item:amelie .
`;
