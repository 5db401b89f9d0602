/** Colour always means something: good, bad, take care, or merely of note. */
export const tones = {
  plain: "bg-page text-soft",
  accent: "bg-accent-wash text-accent",
  good: "bg-good-wash text-good",
  bad: "bg-bad-wash text-bad",
  warn: "bg-warn-wash text-warn",
};

export type Tone = keyof typeof tones;
