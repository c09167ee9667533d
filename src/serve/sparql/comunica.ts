// The build replaces this module by a bundle, so that users install one file in place of 450 packages.
export { QueryEngine } from '@comunica/query-sparql-rdfjs-lite';
