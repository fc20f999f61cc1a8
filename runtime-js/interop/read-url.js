/**
 * Reads a file or fetches a resource.
 * @param {URL} url
 * @returns {Promise<BufferSource>}
 */
export async function readUrl(url) {
  if (url.protocol === 'file:') {
    // In a variable, the name does not send a bundler for the browser looking for it.
    const files = 'node:fs/promises';
    return (await import(/* @vite-ignore */ /* webpackIgnore: true */ files)).readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`Cannot load ${url}: status ${response.status}`);
  return response.arrayBuffer();
}
