#!/usr/bin/env bash
# Installs semrec outside the checkout, from a tarball and from a git URL, and uses it as its users would.
set -euo pipefail
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

tarball=$scratch/$(npm pack --silent --pack-destination "$scratch" | tail -1)
for origin in "$tarball" "git+file://$checkout"; do
  cd "$(mktemp -d -p "$scratch")"
  echo '{}' >package.json
  npm install --silent --no-audit --no-fund "$origin"
  npx --no semrec import node_modules/semrec/seed/*.{ttl,csv} --item-class schema:Movie >/dev/null
  npx --no semrec recommend ada | grep 'you liked' >/dev/null
  test -s node_modules/semrec/dist/graphiql/graphiql.js -a -s node_modules/semrec/dist/explorer/main.js
  node --input-type=module -e "import { createApi } from 'semrec'; import { createClient } from 'semrec/client';"
  packages=$(($(npm ls --all --parseable | wc -l) - 1))
  test "$packages" -le 300
  node --input-type=module -e "import { QueryEngine } from './node_modules/semrec/dist/src/serve/sparql/comunica.js'; new QueryEngine();"
  echo "Installed and working, as $packages packages: ${origin##*/}"
done
