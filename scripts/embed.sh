#!/bin/sh
# embed.sh FILE...
#
# Prints C source that holds the files (see server/process/embedded.h). Each is known by its own
# folder and name, such as "viewer/index.html".
set -eu

echo '#include "process/embedded.h"'

index=0
for file in "$@"; do
    echo "static const unsigned char file_${index}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    index=$((index + 1))
done

echo 'const embedded_file embedded_files[] = {'
index=0
for file in "$@"; do
    name=$(basename "$(dirname "$file")")/$(basename "$file")
    sum=$(cksum <"$file" | tr ' ' -)
    printf '{"%s", (const char *)file_%d, sizeof file_%d - 1, "\\"%s\\""},\n' \
        "$name" "$index" "$index" "$sum"
    index=$((index + 1))
done
echo '{0}};'
