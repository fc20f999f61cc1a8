// Nothing here depends on the time zone.
export function main() {
  const out = [];
  for (const time of [0, -1, 951782400000, -62198755200001, 8.64e15]) {
    const date = new Date(time);
    out.push([date.toISOString(), date.toUTCString(), date.getUTCDay(), Date.parse(date.toISOString()) === time].join(' '));
  }
  const texts = ['2020-02', '2020-02-29T24:00+05:30', '2020-13-01', 'Jan 2, 2006 3:04 PM EST', '2 January 2006 UTC', 'soon'];
  for (const text of texts) out.push(Date.parse(text));

  const date = new Date(Date.UTC(2024, 0, 31));
  out.push(date.setUTCMonth(13), date.setUTCHours(-1, 61), date.setUTCSeconds(NaN), date.setUTCFullYear(99), JSON.stringify(date));
  const local = new Date(2021, 5, 15, 12, 30);
  out.push(local.getHours(), local.toDateString(), Date.parse(local.toString()) === local.getTime());
  return out.join('\n');
}
