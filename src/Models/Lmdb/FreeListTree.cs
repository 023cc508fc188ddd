using IndexSim.Core;

namespace IndexSim.Models.Lmdb;

/// <summary>
/// The tree that holds the records of <see cref="FreePages"/>, by transaction number, after LMDB's mdb_freelist_save().
/// It is copied on write like any other, so saving it takes and frees pages, which then have to be saved too.
/// </summary>
internal sealed class FreeListTree(LmdbTree tree, FreePages free, LmdbSettings settings)
{
    // A record is a count and the page numbers.
    private const int NumberSize = 8;

    private readonly int _numbersInPage = ((settings.PageSize - settings.PageOverhead) / NumberSize) - 1;

    // The records that are set aside for pages that were taken and not used, the newest first.
    private readonly List<(long Record, int Room)> _reserved = [];
    private int _room;

    public LmdbTree Tree => tree;

    public void Save()
    {
        long deletedThrough = 0;
        int savedCount = -1;
        bool mayShrink = true;
        while (true)
        {
            if (deletedThrough < free.LastTaken)
            {
                deletedThrough = tree.FirstKey;
                tree.Delete(deletedThrough);
                _reserved.Clear();
                _room = 0;
            }
            else if (savedCount < free.FreedCount)
            {
                savedCount = free.FreedCount;
                tree.Put(free.Transaction, RecordOf(savedCount));
            }
            else if (_room < free.ReadyCount || (_room > free.ReadyCount && mayShrink))
            {
                mayShrink &= _room < free.ReadyCount;
                Reserve();
            }
            else
            {
                break;
            }
        }

        for (int i = _reserved.Count - 1; i >= 0; i--)
        {
            free.SaveReady(_reserved[i].Record, _reserved[i].Room);
        }

        _reserved.Clear();
        _room = 0;
    }

    private static Entry RecordOf(int pages) => new((pages + 1) * NumberSize, 0);

    // Records count down from the last that was taken. Each fills one page where there are numbers enough for that,
    // since a longer one would need adjacent pages.
    private void Reserve()
    {
        (long record, int room) = _reserved.Count > 0 ? _reserved[^1] : (free.LastTaken, 0);
        if (room >= _numbersInPage && record > 1 && _room < free.ReadyCount)
        {
            record--;
        }
        else if (_reserved.Count > 0)
        {
            _reserved.RemoveAt(_reserved.Count - 1);
            _room -= room;
        }

        room = Math.Max(0, free.ReadyCount - _room);
        if (room > _numbersInPage && record > 1)
        {
            room = (int)Size.RoundUp((room / record) + 1, _numbersInPage + 1) - 1;
        }

        _reserved.Add((record, room));
        _room += room;
        tree.Put(record, RecordOf(room));
    }
}
