// Textbook dynamic programming and number theory on plain arrays.
function knapsack(items, capacity) {
  const table = [];
  for (let i = 0; i <= items.length; i++) table.push(new Array(capacity + 1).fill(0));
  for (let i = 1; i <= items.length; i++) {
    const { weight, value } = items[i - 1];
    for (let w = 0; w <= capacity; w++) {
      table[i][w] = weight > w ? table[i - 1][w] : Math.max(table[i - 1][w], table[i - 1][w - weight] + value);
    }
  }
  return table[items.length][capacity];
}

function waysToPay(coins, amount) {
  const ways = new Array(amount + 1).fill(0);
  ways[0] = 1;
  for (const coin of coins) {
    for (let sum = coin; sum <= amount; sum++) ways[sum] = (ways[sum] + ways[sum - coin]) % 1000000007;
  }
  return ways[amount];
}

function primesBelow(limit) {
  const isPrime = new Array(limit).fill(true);
  const primes = [];
  for (let i = 2; i < limit; i++) {
    if (!isPrime[i]) continue;
    primes.push(i);
    for (let j = i * i; j < limit; j += i) isPrime[j] = false;
  }
  return primes;
}

function gcd(a, b) {
  return b === 0 ? a : gcd(b, a % b);
}

function factorialDigitSum(n) {
  const digits = [1];
  for (let factor = 2; factor <= n; factor++) {
    let carry = 0;
    for (let i = 0; i < digits.length; i++) {
      const product = digits[i] * factor + carry;
      digits[i] = product % 10;
      carry = Math.floor(product / 10);
    }
    for (; carry > 0; carry = Math.floor(carry / 10)) digits.push(carry % 10);
  }
  return digits.reduce((sum, digit) => sum + digit, 0);
}

export function run(n) {
  const primes = primesBelow(n * 400);
  const items = primes.slice(0, 200).map((p, i) => ({ weight: 5 + (p % 97), value: 10 + ((p * i) % 89) }));
  let shared = 0;
  for (let i = 1; i < primes.length; i++) shared += gcd(primes[i] - 1, primes[i >> 1] + 1);
  return knapsack(items, n * 8) + waysToPay(primes.slice(0, 100), n * 20) + factorialDigitSum(n) + shared;
}
