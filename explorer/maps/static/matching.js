// The saved map's filter. It has no model, so it matches words: of a title, an abstract, an author or an id.

const SHORTEST_START = 3; // letters that a word needs before it also finds longer words, as "graph" finds "graphs"

/** Lower-case words without accents, with a space on each side of each. In Chinese and Japanese, a character is one. */
function fold(text) {
  const plain = text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
  const words = plain.replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, " $& ").match(/[\p{L}\p{N}\p{M}]+/gu);
  return ` ${words?.join(" ") ?? ""} `;
}

/** What a paper's folded text must contain. A quoted phrase counts as one term, even before its quote is closed. */
function termsOf(query) {
  const parts = [...query.matchAll(/["“”„«»]([^"“”„«»]*)["“”„«»]?|[^\s"“”„«»]+/g)];
  return parts
    .map(([word, phrase]) => [fold(phrase ?? word), phrase === undefined && word.length >= SHORTEST_START])
    .filter(([term]) => term.trim())
    .map(([term, mayGoOn]) => (mayGoOn ? term.trimEnd() : term));
}

const sortedWords = (text) => fold(text).trim().split(" ").sort().join(" ");

/** Returns a function that gives those of some points that match a query, with the best matches first. */
export function createMatcher(papers) {
  const titles = papers.map(({ title }) => fold(title));
  const texts = papers.map(({ id, title, abstract, authors }) => [title, abstract, ...authors, id].map(fold).join("|"));
  const names = papers.map(({ authors }) => authors.map(sortedWords));

  return (points, query) => {
    const [terms, name] = [termsOf(query), sortedWords(query)];
    // An author's whole name means that author, and not every paper with a Bo and a Li among its authors.
    const isAuthor = (point) => names[point].includes(name);
    if (name.includes(" ") && papers.some((_, point) => isAuthor(point))) {
      return points.filter((point) => isAuthor(point) || titles[point].includes(fold(query)));
    }
    const has = (text) => terms.every((term) => text.includes(term));
    const found = points.filter((point) => has(texts[point]));
    return [...found.filter((point) => has(titles[point])), ...found.filter((point) => !has(titles[point]))];
  };
}
