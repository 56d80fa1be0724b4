// From what was dropped or chosen to the one file that the server takes.

import { ENTRY_LIMIT, type Entry, zipOf } from "./zip";

/** The server's own limit. Past it, packing would only waste the visitor's time. */
const SIZE_LIMIT = 256 * 2 ** 20;

const MODEL_FILE = /\.(glb|gltf|vrm|dae|pmx|pmd|obj)$/i;

async function childrenOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const children: FileSystemEntry[] = [];

  // They come a hundred at a time.
  for (;;) {
    const more = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (more.length === 0) {
      return children;
    }
    children.push(...more);
  }
}

async function collect(found: FileSystemEntry, entries: Entry[]): Promise<void> {
  if (found.isFile) {
    const file = await new Promise<File>((...ends) => (found as FileSystemFileEntry).file(...ends));
    entries.push({ path: found.fullPath.replace(/^\//, ""), file });
    return;
  }
  for (const child of await childrenOf(found as FileSystemDirectoryEntry)) {
    if (!child.name.startsWith(".") && entries.length <= ENTRY_LIMIT) {
      await collect(child, entries);
    }
  }
}

export const entriesOf = (files: Iterable<File>): Entry[] =>
  [...files].map((file) => ({ path: file.name, file }));

/** Call it while the drop is being handled, since the browser then takes the list away. */
export async function droppedEntries({ items, files }: DataTransfer): Promise<Entry[]> {
  const found = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  const entries: Entry[] = [];

  if (!found.some(({ isDirectory }) => isDirectory)) {
    return entriesOf(files);
  }
  for (const each of found) {
    await collect(each, entries);
  }
  return entries;
}

/** The model's own file name, if one stands out among its companions. */
export function titleOf(entries: Entry[]): string {
  const main = entries.find(({ path }) => MODEL_FILE.test(path)) ?? entries[0];
  return main?.file.name ?? "";
}

export async function pack(entries: Entry[]): Promise<Blob> {
  const [first] = entries;
  const size = entries.reduce((sum, { file }) => sum + file.size, 0);

  if (!first) {
    throw new Error("There is no file in it.");
  }
  if (size > SIZE_LIMIT || entries.length > ENTRY_LIMIT) {
    throw new Error("A model and its companions may have at most 256 MiB, in 65,535 files.");
  }
  return entries.length === 1 ? first.file : zipOf(entries);
}
