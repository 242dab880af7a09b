// Round steps and usual ranges, for axes, keys and sliders.
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

// The least of 1, 2 or 5 times a power of ten that is at least `least`.
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((times) => times * power >= least);
}

export function tidy(number) {
  return +number.toPrecision(12);
}

export function ticks(low, high, step) {
  const first = Math.ceil(low / step);
  const length = Math.max(Math.floor(high / step) - first + 1, 0);
  return Array.from({ length }, (_, at) => tidy((first + at) * step));
}

export function sortedKnown(numbers) {
  return numbers.filter(Number.isFinite).sort();
}

export function quantile(sorted, share) {
  return sorted[Math.round(share * (sorted.length - 1))];
}

// All the values, but for any so far out that the rest would be squeezed into a corner.
export function usualRange(numbers) {
  const sorted = sortedKnown(numbers);
  const [low, high] = [quantile(sorted, 0.01), quantile(sorted, 0.99)];
  const reach = high - low || Infinity;
  const usual = sorted.filter((value) => value >= low - reach && value <= high + reach);
  return usual.length ? [usual[0], usual.at(-1)] : [0, 0];
}
