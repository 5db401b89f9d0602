// The order matters: Edge also calls itself Chrome, Chrome Safari, and Android Linux.
const browsers = {
  Edge: /Edg/,
  Opera: /OPR/,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrom|CriOS/,
  Safari: /Safari/,
};
const systems = {
  iOS: /iPhone|iPad/,
  Android: /Android/,
  Windows: /Windows/,
  macOS: /Macintosh/,
  ChromeOS: /CrOS/,
  Linux: /Linux/,
};

/** Enough of a `User-Agent` header for a person to know their own browser by. */
export function browserOf(userAgent: string | null): string {
  const [browser = "Unknown browser", system] = [browsers, systems].map(
    (known) => Object.entries(known).find(([, mark]) => mark.test(userAgent ?? ""))?.[0],
  );
  return system ? `${browser} on ${system}` : browser;
}
