// A program in the fragment of a URL, which browsers do not send to the server.

/** @typedef {import('./compile-worker.js').Program} Program */

/** A short link can inflate a thousandfold. */
export const MAX_SOURCE_BYTES = 1 << 20;

/** @param {Program} program */
export async function toFragment({ source, level }) {
  const deflated = new Blob([source]).stream().pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return `#level=${level}&code=${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

/**
 * Gives nothing if the fragment has no code, and throws if its code is damaged or too long.
 * @param {string} fragment
 * @returns {Promise<Program | undefined>}
 */
export async function fromFragment(fragment) {
  const fields = new URLSearchParams(fragment.slice(1));
  const code = fields.get('code');
  if (code === null) return undefined;
  const bytes = Uint8Array.from(atob(code.replaceAll('-', '+').replaceAll('_', '/')), (character) =>
    character.charCodeAt(0),
  );
  let length = 0;
  const limit = new TransformStream({
    transform(chunk, output) {
      if ((length += chunk.length) > MAX_SOURCE_BYTES) throw new RangeError('The code is too long');
      output.enqueue(chunk);
    },
  });
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate')).pipeThrough(limit);
  return { source: await new Response(inflated).text(), level: fields.get('level') ?? '' };
}
