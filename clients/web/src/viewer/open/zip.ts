// Packs files into a zip, uncompressed: a model's textures are compressed already.

export interface Entry {
  /** With "/" between folders. */
  path: string;
  file: File;
}

/** Without the format's 64-bit extension. */
export const ENTRY_LIMIT = 0xffff;

const VERSION = 20;
const UTF8_NAMES = 0x800;
const FIRST_DAY = 0x21;

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) {
    crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return crc;
});

function crcOf(bytes: Uint8Array): number {
  let crc = ~0;
  for (let at = 0; at < bytes.length; at++) {
    crc = (crc >>> 8) ^ (CRC_TABLE[(crc ^ (bytes[at] as number)) & 0xff] as number);
  }
  return ~crc >>> 0;
}

const short = (value: number) => [value & 0xff, (value >>> 8) & 0xff];
const long = (value: number) => [...short(value), ...short(value >>> 16)];
const record = (...fields: number[][]) => Uint8Array.from(fields.flat());

export async function zipOf(entries: Entry[]): Promise<Blob> {
  const contents: BlobPart[] = [];
  const listing: BlobPart[] = [];
  let offset = 0;

  for (const { path, file } of entries) {
    const name = [...new TextEncoder().encode(path)];
    const crc = crcOf(new Uint8Array(await file.arrayBuffer()));
    const facts = [
      ...[VERSION, UTF8_NAMES, 0, 0, FIRST_DAY].flatMap(short),
      ...[crc, file.size, file.size].flatMap(long),
      ...[name.length, 0].flatMap(short),
    ];
    const header = record(long(0x04034b50), facts, name);
    const noCommentOrAttributes = new Array(10).fill(0);

    contents.push(header, file);
    listing.push(
      record(long(0x02014b50), short(VERSION), facts, noCommentOrAttributes, long(offset), name),
    );
    offset += header.length + file.size;
  }

  const directory = new Blob(listing);
  const counts = [0, 0, entries.length, entries.length].flatMap(short);
  const end = record(long(0x06054b50), counts, long(directory.size), long(offset), short(0));

  return new Blob([...contents, directory, end]);
}
