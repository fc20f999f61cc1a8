// Local time around the changes of the clocks in both hemispheres.

for (const day of ['2021-03-14', '2021-03-28', '2021-04-03', '2021-10-02', '2021-10-31', '2021-11-07', '2060-07-01']) {
  let line = `${day} ${new Date(`${day}T02:30`).getTime()}`;
  for (let hour = 0; hour < 24; hour++) line += ` ${new Date(Date.parse(day) + hour * 36e5).getTimezoneOffset()}`;
  console.log(line);
}
