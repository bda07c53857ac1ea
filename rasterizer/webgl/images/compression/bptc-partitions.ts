// The ways in which BPTC splits a block into two subsets or three, by partition number.
// A word has a letter for the subset of each texel, row by row. A capital marks a subset's anchor texel.

const TWO_SUBSETS = `
  AabbaabbaabbaabB AaabaaabaaabaaaB AbbbabbbabbbabbB AaabaabbaabbabbB
  AaaaaaabaaabaabB AabbabbbabbbbbbB AaabaabbabbbbbbB AaaaaaabaabbabbB
  AaaaaaaaaaabaabB AabbabbbbbbbbbbB AaaaaaababbbbbbB AaaaaaaaaaababbB
  AaababbbbbbbbbbB AaaaaaaabbbbbbbB AaaabbbbbbbbbbbB AaaaaaaaaaaabbbB
  AaaabaaabbbabbbB AbBbaaabaaaaaaaa AaaaaaaaBaaabbba AbBbaabbaaabaaaa
  AaBbaaabaaaaaaaa AaaabaaaBbaabbba AaaaaaaaBaaabbaa AbbbaabbaabbaaaB
  AaBbaaabaaabaaaa AaaabaaaBaaabbaa AbBaabbaabbaabba AaBbabbaabbabbaa
  AaababbbBbbabaaa AaaabbbbBbbbaaaa AbBbaaabbaaabbba AaBbbaabbaabbbaa
  AbababababababaB AaaabbbbaaaabbbB AbabbaBaababbaba AabbaabbBbaabbaa
  AaBbbbaaaabbbbaa AbabababBabababa AbbabaababbabaaB AbabbabababaabaB
  AbBbaabbbbaabbba AaabaabbBbaabaaa AaBbaabaabaabbaa AaBbbabbbbabbbaa
  AbBabaabbaababba AabbbbaabbaaaabB AbbaabbabaabbaaB AaaaabBaabbaaaaa
  AbaabbBaabaaaaaa AaBaabbbaabaaaaa AaaaaaBaabbbaaba AaaaabaaBbbaabaa
  AbbabbaabaabaabB AabbabbabbaabaaB AbBaaabbbaabbbaa AaBbbaabbbaaabba
  AbbabbaabbaabaaB AbbaaabbaabbbaaB AbbbbbbabaaaaaaB AaabbaaabbbaabbB
  AaaabbbbaabbaabB AaBbaabbbbbbaaaa AaBaaababbbabbba AbaaabaaabbbabbB`;

const THREE_SUBSETS = `
  AabBaabbaccbcccC AaaBaabbCcbbcccb AaaacaabCcbbccbB AccCaaccaabbabbB
  AaaaaaaaBbccbbcC AabBaabbaaccaacC AacCaaccbbbbbbbB AabbaabbCcbbccbB
  AaaaaaaaBbbbcccC AaaabbbbBbbbcccC AaaabbBbcccccccC AabcaaBcaabcaabC
  AbbcabBcabbcabbC AbccaBccabccabcC AabBabbcbbccbccC AabBcaabCcaaccca
  AaaBaabbabbcbbcC AbbBaabbCaabccaa AaaabbccBbccbbcC AacCaaccaaccbbbB
  AbbBabbbacccaccC AaaBaaabCccbcccb AaaaaaBbabccabcC AaaabbaaCcBaccba
  AbcCaBccaabbaaaa AabcaabcBbcccccC AbbabcCbBccbabba AaaaabBabcCbbccb
  AaccbbacBbacaacC AbbaaBbacaaccccC AabbabccabCcaabB AaaacaaaCcbbcccB
  AaaaaaacBbccbccC AccCaaccaabcaabB AabBaabcaaccaccC AbcaaBcaabCaabca
  AaaabbBbccCcaaaa AbcabcabCaBcabca AbcacabcBCababca AabbccaabbCcaabB
  AabbbbCcccaaaabB AbaBababcccccccC AaaaaaaaCbcbcbcB AaccbBccaaccbbcC
  AacCaabbaaccaabB AccabcCbaccabccB AbabccCcccccabaB AaaacbcbCbcbcbcB
  AbaBababababcccC AccCabbbacccabbB AaacbBbcaaacbbbC AaaacBbccbbccbbC
  AcccaBbbabbbaccC AaacbbbcBbbcaaaC AbbaaBbaabbacccC AaaaaaaacbBccbbC
  AbbaaBbacccccccC AaccaabbaaBbaacC AaccbbccBbccaacC AaaaaaaaaaaacBbC
  AaaCaaabaaacaaaB AcccbcccacccBccC AbaBcccccccccccC AbbBcabbCcabccca`;

export interface Partition {
  /** For each texel. */
  readonly subsets: Uint8Array;
  /** A bit for each texel whose index is stored without its top bit, which is 0. */
  readonly anchors: number;
}

function parse(word: string): Partition {
  const letters = [...word];
  return {
    subsets: Uint8Array.from(letters, (letter) => 'abc'.indexOf(letter.toLowerCase())),
    anchors: letters.reduce((anchors, letter, texel) => (letter < 'a' ? anchors | (1 << texel) : anchors), 0),
  };
}

let partitions: Partition[][] | undefined;

export function partitionOf(subsetCount: number, partitionNumber: number): Partition {
  partitions ??= ['Aaaaaaaaaaaaaaaa', TWO_SUBSETS, THREE_SUBSETS].map((table) => table.trim().split(/\s+/).map(parse));
  return partitions[subsetCount - 1][partitionNumber];
}
