using IndexSim.Core;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Lsm;

/// <summary>
/// Prices an LSM's searches in comparisons: as plain bisection, or as the structures that LevelDB and RocksDB really
/// use.
/// </summary>
internal sealed class SearchCosts(Steps steps, LsmSettings settings, Miniature miniature)
{
    // A skiplist whose nodes rise a level with chance 1/4 compares 3 keys on a level that it passes and 3/4 that stop
    // it. Summing over heights, and averaging over the key's place, gives 3.75 log4(n) - 2.27.
    private const double SkiplistSlope = 3.75 / 2;

    private const double SkiplistOffset = -2.27;

    // An insert first tries the place of the last one, at 1.5 comparisons, and then checks as an append does.
    private const double InsertChecks = 3.5;

    // Both neighbours are checked for a duplicate.
    private const double AppendChecks = 2;

    /// <summary>Whether the memtable is an unsorted list.</summary>
    public bool IsVector { get; init; }

    /// <summary>The miniature's share of what it takes to put a memtable in order.</summary>
    public double ComparisonsToSort(int entries) =>
        IsVector ? entries * Math.Log2(miniature.AtFullSize(entries + 1)) : 0;

    public void SearchMemtable(int entries)
    {
        steps.Compare(miniature.AtFullSize(ComparisonsToSort(entries)));
        if (settings.Skiplist)
        {
            double logEntries = Math.Log2(miniature.AtFullSize(entries + 1));
            steps.Compare(Math.Max(0, (SkiplistSlope * logEntries) + SkiplistOffset));
        }
        else
        {
            steps.SearchAtFullSize(entries);
        }
    }

    /// <summary>An append follows the last key put, with none after it.</summary>
    public void InsertInMemtable(int entries, bool isAppend)
    {
        if (IsVector)
        {
            return;
        }

        if (!settings.Skiplist || !isAppend)
        {
            SearchMemtable(entries);
        }

        if (settings.Skiplist)
        {
            steps.Compare(isAppend ? AppendChecks : InsertChecks);
        }
    }

    /// <summary>
    /// These searches end at the first key that is not smaller, so a get has still to see whether it is the one.
    /// </summary>
    public void ConfirmKey() => steps.Compare(settings.RestartInterval > 0 ? 1 : 0);

    /// <summary>
    /// A get's search for a file. With cascading, it starts from the files under the one found in the level above.
    /// </summary>
    public void FindFile(Run run, Run? above)
    {
        if (!settings.CascadeFileSearch)
        {
            steps.Search((long)(run.RealFiles + 0.5));
            return;
        }

        // Then both ends of the file's range are compared, to narrow the next search.
        double candidates = above is { Level: > 0 }
            ? Math.Min(run.RealFiles, 1 + (run.RealFiles / above.RealFiles))
            : run.RealFiles;
        steps.Compare(Math.Log2(candidates) + 2);
    }

    public void SearchFile(SortedFile file, int place, FileFormat format)
    {
        if (settings.RestartInterval == 0)
        {
            steps.SearchAtFullSize(file.Count);
            steps.Compare(-file.LogRealFiles);
            return;
        }

        // Bisect the index and check the entry found; bisect the block's restart points; step from the last one before
        // the key.
        int block = file.BlockOf(place, format);
        int first = block == 0 ? 0 : file.BlockAt(block - 1).End;
        long restarts = Size.Units(file.BlockAt(block).End - first, settings.RestartInterval);
        int afterRestart = (place - first) % settings.RestartInterval;
        steps.SearchAtFullSize(file.BlockCount);
        steps.Compare(1 - file.LogRealFiles + Math.Log2(restarts + 1) + afterRestart);
    }
}
