// The string methods must notice a RegExp that has been changed, and patterns can be built at run time.
class Counting extends RegExp {
  calls = 0;
  exec(text) {
    this.calls++;
    return super.exec(text);
  }
}

export function main() {
  const counting = new Counting('[ab]', 'g');
  const out = ['abc'.replace(counting, '<$&>'), counting.calls, 'a,b'.split(new Counting(','))];
  const pattern = /b/g;
  out.push('abab'.replace(pattern, '-'));
  Object.defineProperty(pattern, 'exec', { value: () => null });
  out.push('abab'.replace(pattern, '-'), 'abab'.match(pattern), pattern.test('b'));
  for (const source of ['a/b\n', '(?<n>.)\\k<m>', 'a**', '\\p{Lu}', RegExp.escape('1.5 (x)')]) {
    try {
      const built = new RegExp(source, 'ui');
      out.push(`${built} ${built.test('1.5 (X)')}`);
    } catch (error) {
      out.push(error.name);
    }
  }
  return out.join('\n');
}
