// Which of a person's attributes are sensitive, guessed from the words of their names. These are the special categories
// of the GDPR's articles 9 and 10, with what stands in for them. One such word anywhere in a name is enough.

/** Starts of words, without accents. Beside English they cover German, French, Spanish, Italian, Portuguese and Dutch. */
const STEMS = {
  religion:
    'faith belief church denomination confess[ia]on konfession glaube geloof kosher halal worship muslim islam christian catholic protestant jewish hindu buddhis sikh atheis',
  ethnicity: `ethni etni racial caste tribe tribal indigen ancestry skin.(colou?r|tone) hautfarbe herkunft nationali
    nacionalid nazionalit citizenship staatsangeh immigra migration refugee asyl`,
  health: `health medic medizin medikament diagnos disease illness sick disorder symptom disab handicap impair
    discapacid maladie enfermedad malatti pregnan grossesse embaraz fertil
    alergi diabet cancer blood therap prescription mental psych depress anxiety addict smok drink alcohol drug
    vaccin chronic wheelchair rollstuhl blind deaf autis vegan vegetari`,
  sexuality: 'sessual seksu orientation orientierung lgbt transgender gender.identity sex.life queer',
  politics: 'partei partido partito ideolog voting voter gewerkschaft syndica sindica vakbond',
  other: 'biometr genetic genome fingerprint criminal convict offen[cs]e arrest vorstraf',
};

/** These begin too many harmless words. */
const WHOLE_WORDS = `race races rasse raza razza party parti vote union gay lesbian trans hiv bmi weight poids peso dna
  sante salud salute saude conditions? diet dietary`;

/** German and Dutch join words, as in "Schwerbehinderung". */
const WORD_PARTS =
  'behinder krank gesundheit gezondheid religi allerg sexu schwanger gewicht politic politik politiek politiq';

const anyOf = (list: string) => list.split(/\s+/).join('|');
const SENSITIVE = new RegExp(
  `\\b(${anyOf(Object.values(STEMS).join(' '))}|(${anyOf(WHOLE_WORDS)})(?![a-z]))|${anyOf(WORD_PARTS)}`,
);

export const namesSensitive = (words: string): boolean => SENSITIVE.test(words.normalize('NFD').replace(/\p{M}/gu, ''));
