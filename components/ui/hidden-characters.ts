/** Text to show as it is, or a mark that stands for something the eye would miss. */
export type Piece = string | { mark: string; name: string };

const joiningScript = String.raw`[\p{scx=Arabic}\p{scx=Devanagari}\p{scx=Bengali}\p{scx=Gurmukhi}\p{scx=Kannada}\p{scx=Malayalam}\p{scx=Sinhala}\p{scx=Tamil}\p{scx=Telugu}]`;
const emoji = String.raw`\p{Extended_Pictographic}[\uFE0E\uFE0F\p{Emoji_Modifier}]?`;

/** Invisible characters that ordinary writing needs: inside emoji, and between joining letters. */
const ordinary = [
  String.raw`\u{1F3F4}\u{E0067}\u{E0062}[\u{E0061}-\u{E007A}]{3}\u{E007F}`,
  String.raw`${emoji}(?:\u200D${emoji})*`,
  String.raw`[\d#*]\uFE0F\u20E3`,
  String.raw`(?<=${joiningScript})[\u200C\u200D](?=${joiningScript})`,
  String.raw`\r(?=\n)`,
].join("|");
const blankLines = String.raw`(?:\r?\n[ \t]*){4,1000}`;
const wideGap = String.raw`(?<=\S)[ \t]{80,}`;
const unseen = String.raw`(?![\n\t ])[\p{Cc}\p{Cf}\p{Co}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]`;
const pattern = new RegExp(`(${blankLines})|(${wideGap})|${ordinary}|(${unseen})\\3*`, "gu");

const names: Record<string, string> = {
  "U+0000": "null",
  "U+000D": "carriage return",
  "U+001B": "escape",
  "U+00A0": "no-break space",
  "U+200B": "zero-width space",
  "U+200E": "left-to-right mark",
  "U+200F": "right-to-left mark",
  "U+202D": "left-to-right override",
  "U+202E": "right-to-left override",
};

function codeOf(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
}

export function piecesOf(text: string): Piece[] {
  const pieces: Piece[] = [];
  let shown = 0;
  for (const { 0: whole, 1: blank, 2: gap, 3: hidden, index } of text.matchAll(pattern)) {
    if (!blank && !gap && !hidden) continue;
    pieces.push(text.slice(shown, index));
    shown = index + whole.length;
    if (blank) {
      const lines = blank.split("\n");
      pieces.push(
        "\n",
        { mark: `${lines.length - 2} blank lines`, name: "folded" },
        `\n${lines.at(-1) ?? ""}`,
      );
    } else if (gap) {
      pieces.push({ mark: `${gap.length} spaces`, name: "folded" });
    } else {
      pieces.push({
        mark:
          codeOf(whole) + (whole === hidden ? "" : ` × ${whole.length / (hidden?.length ?? 1)}`),
        name: names[codeOf(whole)] ?? "hidden character",
      });
    }
  }
  return [...pieces, text.slice(shown)].filter((piece) => piece !== "");
}
