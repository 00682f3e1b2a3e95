/** The files that were dropped or picked, with all that is in any folder among them. */

export type Listed = [path: string, file: File];

/** A drop's items are gone once its event is over, so they are all taken before anything is awaited. */
export async function listFiles(source: DataTransfer | HTMLInputElement): Promise<Listed[]> {
  if (source instanceof HTMLInputElement) {
    return [...(source.files ?? [])].map((file) => [file.webkitRelativePath || file.name, file]);
  }
  const lists = [...source.items].map((item): Listed[] | Promise<Listed[]> => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return filesUnder(entry);
    const file = item.getAsFile();
    return file ? [[file.name, file]] : [];
  });
  return (await Promise.all(lists)).flat();
}

async function filesUnder(entry: FileSystemEntry): Promise<Listed[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const lists: Listed[][] = [];
  // A reader gives a long folder in batches, and then an empty one.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return lists.flat();
    lists.push(...(await Promise.all(batch.map(filesUnder))));
  }
}
