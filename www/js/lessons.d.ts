/** Written by `www/bundle.js`: the address of each lesson by its name, and of their list under "". */
export const LESSONS: Record<string, URL>;
