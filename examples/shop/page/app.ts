import type { RowsQueryVariables } from 'semrec/client';
import { cardsOf, element, pictureOf, priceOf } from './cards.js';
import { events, remember, semrec, visitor } from './visitor.js';

const { user } = visitor;

async function rowsOf(request: RowsQueryVariables): Promise<HTMLElement[]> {
  const { rows } = await semrec.rows({ user, ...request });
  return rows.flatMap(({ title, list }) => cardsOf(title, list));
}

function setCart(cart: string[]): void {
  visitor.cart = [...new Set(cart)];
  remember();
}

const home = () => rowsOf({ scenarios: ['buy-again', 'because', 'trending', 'home', 'more-of', 'new'] });

async function product(id: string): Promise<HTMLElement[]> {
  const { item } = await semrec.item({ id });
  if (!item) return [element('h1', {}, 'We no longer have this.')];
  const onclick = () => {
    events.track({ user, item: id, kind: 'CART', list: visitor.lists[id] });
    setCart([...visitor.cart, id]);
    location.hash = '/cart';
  };
  const details = [
    element('h1', {}, item.label),
    element('p', {}, item.description ?? ''),
    element('b', {}, priceOf(item)),
  ];
  return [
    element(
      'article',
      {},
      pictureOf(item),
      element('div', {}, ...details, element('button', { onclick }, 'Add to cart')),
    ),
    ...(await rowsOf({ item: id, scenarios: ['bought-together', 'similar'] })),
  ];
}

async function cart(): Promise<HTMLElement[]> {
  const items = (await Promise.all(visitor.cart.map((id) => semrec.item({ id })))).flatMap(({ item }) => item ?? []);
  if (items.length === 0) return [element('h1', {}, 'Your cart is empty.')];
  const order = `web-${Date.now()}`;
  const buy = async () => {
    const body = JSON.stringify({ user, order, items: items.map(({ id }) => id) });
    const { ok } = await fetch('/orders', { method: 'POST', headers: { 'content-type': 'application/json' }, body });
    if (!ok) return alert('The order could not be placed.');
    for (const { id } of items) events.track({ user, item: id, kind: 'CONSUME', order, list: visitor.lists[id] });
    setCart([]);
    location.hash = '/thanks';
  };
  const lines = items.map((item) => {
    const onclick = () => (setCart(visitor.cart.filter((id) => id !== item.id)), void show());
    return element(
      'li',
      {},
      pictureOf(item),
      item.label,
      element('b', {}, priceOf(item)),
      element('button', { onclick, className: 'quiet' }, 'Remove'),
    );
  });
  const total = priceOf({ ...items[0], price: items.reduce((sum, { price }) => sum + (price ?? 0), 0) });
  return [
    element('h1', {}, 'Your cart'),
    element('ul', {}, ...lines),
    element('button', { onclick: () => void buy() }, `Buy for ${total}`),
    ...(await rowsOf({ cart: visitor.cart, scenarios: ['cart'] })),
  ];
}

async function search(words: string): Promise<HTMLElement[]> {
  const { recommendations } = await semrec.recommendations({
    user,
    search: words,
    scenario: 'search',
    reasons: 1,
    paths: 0,
  });
  const found = cardsOf(`Results for “${words}”`, recommendations);
  return found.length > 0 ? found : [element('h1', {}, `Nothing matches “${words}”.`), ...(await home())];
}

const thanks = async () => [element('h1', {}, 'Thank you for your order.'), ...(await home())];

const PAGES = new Map(Object.entries({ item: product, cart, search, thanks }));

async function show(): Promise<void> {
  const { hash } = location;
  const [, page, argument = ''] = hash.split('/');
  // So that the last click already counts in this page.
  await events.flush();
  const parts = await (PAGES.get(page) ?? home)(decodeURIComponent(argument)).catch(() => [
    element('h1', {}, 'The shop cannot be reached. Please try again.'),
  ]);
  if (hash !== location.hash) return;
  document.querySelector('main')?.replaceChildren(...parts);
  document.querySelector('#cart')?.replaceChildren(visitor.cart.length > 0 ? `Cart (${visitor.cart.length})` : 'Cart');
  scrollTo(0, 0);
}

document.forms[0].onsubmit = (event) => {
  event.preventDefault();
  location.hash = `/search/${encodeURIComponent(String(new FormData(document.forms[0]).get('words')))}`;
};
addEventListener('hashchange', () => void show());
await show();
