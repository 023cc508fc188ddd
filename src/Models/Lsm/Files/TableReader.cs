using IndexSim.Core;
using IndexSim.Core.Units;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Lsm.Files;

/// <summary>Reads one index's files through the cache: their filters, their block indexes and their blocks.</summary>
internal sealed class TableReader(
    Store store,
    LsmSettings settings,
    FileFormat format,
    FileFilters filters,
    SearchCosts costs,
    FileStock stock
)
{
    private readonly Steps _steps = store.Context.Steps;
    private readonly CacheReader _reader = store.Reader;
    private readonly BloomFilter _bloom = filters.Bloom;

    /// <summary>A miniature's files are shorter than a real read-ahead, so a scan reads them as one.</summary>
    public bool IsMiniature { get; } = !store.Miniature.IsFullSize;

    /// <summary>Looks for a key in a file whose range holds it. A hint at its place saves the search.</summary>
    public bool Get(Run run, SortedFile file, long key, out Entry entry, int hint = -1)
    {
        // Where the key would be only matters if a block is read.
        if (!filters.HoldOnlyPrefixes && file.Absent.Contains(key) && !_bloom.IsFalsePositive(file, key))
        {
            entry = default;
            ReadMetadata(run, file, key, isFilter: true);
            _steps.ProbeFilter(keyIsPresent: false, passed: false);
            return false;
        }

        return Search(run, file, key, out entry, hint);
    }

    /// <summary>Asks the filter, if there is one, of a file that does not end before a prefix.</summary>
    public bool MayHoldPrefix(Run run, SortedFile file, KeyRange prefix) =>
        file.Sizes.Filter == 0
        || MayHold(run, file, prefix.Low, isPresent: file.Keys[file.PlaceOf(prefix.Low)] <= prefix.High);

    /// <summary>Searches the file's index and then a block for the entry at a place.</summary>
    public void Find(Run run, SortedFile file, int place)
    {
        ReadMetadata(run, file, file.Keys[Math.Min(place, file.Count - 1)], isFilter: false);
        costs.SearchFile(file, place, format);
    }

    /// <summary>
    /// Gets the block that holds an entry into the cache, and returns the place after the block's last entry.
    /// </summary>
    public int ReadBlock(SortedFile file, int place, ref FileReadAhead ahead)
    {
        int number = file.BlockOf(place, format);
        ref Block block = ref file.BlockAt(number);
        if (!_reader.TryUse(block.Frame, file.Id + number))
        {
            // The cache holds blocks uncompressed.
            int cachedBytes = block.RawLength + settings.BlockCacheOverhead;
            using (_reader.Miss(out block.Frame, file.Id + number, cachedBytes, block.Length))
            {
                ReadWithReadAhead(file, block, ref ahead);
                _steps.Decompress(file.Sizes.Codec, block.RawLength);
            }
        }

        stock.Metadata?.NoteBlockUse(block.Frame, file.Id + number);
        return block.End;
    }

    private bool Search(Run run, SortedFile file, long key, out Entry entry, int hint)
    {
        int place = file.IsPlace(key, hint) ? hint : file.PlaceOf(key);
        bool found = file.Keys[place] == key;
        entry = found ? file.Entries[place] : default;
        if (!found && file.Sizes.Filter > 0)
        {
            file.Absent.NoteVainSearch(file);
        }

        bool passes = filters.HoldOnlyPrefixes
            ? MayHoldPrefix(run, file, filters.PrefixOf(key))
            : MayHold(run, file, key, found);
        if (passes)
        {
            FileReadAhead none = default;
            Find(run, file, place);
            if (!found && IsBeforeSeparator(file, place, key))
            {
                ReadBlock(file, place - 1, ref none);
            }

            ReadBlock(file, place, ref none);
            costs.ConfirmKey();
        }

        return found;
    }

    private bool MayHold(Run run, SortedFile file, long key, bool isPresent)
    {
        if (file.Sizes.Filter == 0)
        {
            return true;
        }

        ReadMetadata(run, file, key, isFilter: true);
        bool passes = isPresent || _bloom.IsFalsePositive(file, key);
        _steps.ProbeFilter(isPresent, passes);
        return passes;
    }

    private void ReadWithReadAhead(SortedFile file, in Block block, ref FileReadAhead ahead)
    {
        long end = IsMiniature ? long.MaxValue : file.Sizes.Data;
        int length = ahead.BytesToRead(block.Offset, block.Length, end, settings.MaxReadAhead);
        if (length > block.Length && block.Offset + length > file.Sizes.Data)
        {
            file.File.ReadAtFullSize(block.Offset, store.Miniature.ShareOfRead(length));
        }
        else if (length > 0)
        {
            file.File.Read(block.Offset, length);
        }
    }

    // With prefix compression, the index holds the shortest key above each block's last. An absent key that sorts
    // between the two leads to that block, and when it is not there the next block is read too.
    private bool IsBeforeSeparator(SortedFile file, int place, long key) =>
        settings.RestartInterval > 0
        && place > 0
        && Key.SlotOf(file.Keys[place - 1]) == Key.SlotOf(key)
        && file.BlockOf(place - 1, format) != file.BlockOf(place, format);

    // A real file's whole filter or index is one item in the cache, so a miss reads all of it.
    private void ReadMetadata(Run run, SortedFile file, long key, bool isFilter)
    {
        if (file.PinsMetadata)
        {
            return;
        }

        // The real key that was drawn may lie in any file of the run, and in any of the real files that one stands for.
        ulong hash = Hash.Mix(key, _steps.ScatteredKey);
        file = _steps.ScatteredKey == 0 ? file : run.File((int)(hash % (ulong)run.Count));
        int part = (int)(Hash.Mix(hash) % (ulong)file.Parts);
        int item = (2 * part) + (isFilter ? 1 : 0);
        int length = (int)Math.Max(1, (isFilter ? file.Sizes.Filter : file.Sizes.Index) / file.Parts);
        if (UseMetadata(ref file.MetadataFrames[item], file.MetadataId(item), length))
        {
            return;
        }

        var size = new ScaledBytes(length);
        long start = isFilter ? file.Sizes.Data + file.Sizes.Index : file.Sizes.Data;
        _steps.Miss((int)Math.Min(store.Miniature.AtFullSize(size), Size.GiB));
        file.File.ReadMetadata(start + ((long)part * length), size);
    }

    // Returns whether the item was cached. It is afterwards.
    private bool UseMetadata(ref int frame, long id, int length)
    {
        if (stock.Metadata is { } miniature)
        {
            return miniature.Use(ref frame, id, length);
        }

        if (store.Cache.Touch(frame, id))
        {
            return true;
        }

        frame = store.Cache.Add(id, length);
        return false;
    }
}
