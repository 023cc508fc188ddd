using IndexSim.Core;
using IndexSim.Devices.Flash.Gc;

namespace IndexSim.Devices.Flash;

/// <summary>
/// The page map and garbage collector. Host writes and GC copies are appended to open erase blocks; when the free
/// blocks fall to the reserve, a victim's live pages are copied out and it is erased. Wear levelling is left out.
/// </summary>
/// <remarks>Both tables grow on demand, so a large drive with little on it takes little memory.</remarks>
internal sealed class FlashMap : ISelfChecking
{
    // Both tables hold a page number plus one, so that a fresh array means "none".
    private const int None = 0;

    private const int NotSealed = EraseBlocks.NotSealed;

    private readonly int _blockPages;
    private readonly int _reserve;
    private readonly FlashGcPolicy _gc;
    private readonly bool _erasesEmptyBlocks;
    private readonly Stack<int> _erased = new();

    private readonly Frontier _host = new();
    private readonly Frontier _copies;
    private int[] _physical = [];
    private int[] _logical = [];
    private int[] _live = [];
    private long _untouched;
    private int _touched;
    private int _fullVictimsInARow;

    public FlashMap(long blocks, int blockPages, int reserve, FlashGcPolicy gc, bool separatesCopies)
    {
        _untouched = blocks;
        _blockPages = blockPages;
        _reserve = reserve;
        _gc = gc;
        _erasesEmptyBlocks = gc.ErasesEmptyBlocksAtOnce;
        _copies = separatesCopies ? new Frontier() : _host;
        Pages = blocks * blockPages;
    }

    public Action<Picture>? Watcher { get; init; }

    public long Pages { get; }

    public int BlockPages => _blockPages;

    public long LivePages { get; private set; }

    public long HostPages { get; private set; }

    public long CopiedPages { get; private set; }

    /// <summary>The erased pages beyond the reserve, and beyond the block that may just have been collected.</summary>
    public long PagesBeforeGc => Math.Max(0, FreeBlocks - _reserve - 1) * _blockPages;

    private long FreeBlocks => _erased.Count + _untouched;

    public void Write(int first, int count)
    {
        Arrays.Reserve(ref _physical, first + count);
        int page = first;
        int end = first + count;
        while (page < end)
        {
            // GC must still find the later pages live, so they are only invalidated once they have room.
            int run = Math.Clamp(_host.End - _host.Next, 1, end - page);
            Invalidate(page, run);
            while (_host.IsFull)
            {
                MakeRoom();
            }

            Append(_host, page, run);
            page += run;
        }

        LivePages += count;
        HostPages += count;
    }

    /// <summary>Rewrites a page, if it is live, for the drive's own reasons.</summary>
    public void Copy(int page)
    {
        if (page < _physical.Length && _physical[page] != None)
        {
            Write(page, 1);
            HostPages--;
            CopiedPages++;
        }
    }

    public void Trim(int first, int count)
    {
        count = Math.Min(count, _physical.Length - first);
        if (count > 0)
        {
            Invalidate(first, count);
        }
    }

    public void CheckInvariants()
    {
        int[] mapped = [.. Enumerable.Range(0, _physical.Length).Where(page => _physical[page] != None)];
        Invariant.Require(mapped.Length == LivePages, "live pages are counted");
        Invariant.Require(mapped.All(page => _logical[_physical[page] - 1] == page + 1), "the tables are inverses");
        Invariant.Require(Enumerable.Range(0, _touched).All(CountsItsLivePages), "blocks count their live pages");
    }

    private bool CountsItsLivePages(int block)
    {
        int unmapped = _logical.AsSpan(block * _blockPages, _blockPages).Count(None);
        return _live[block] % NotSealed == _blockPages - unmapped;
    }

    private void Invalidate(int first, int count)
    {
        Span<int> places = _physical.AsSpan(first, count);
        int[] logical = _logical;
        int i = 0;
        while (i < places.Length)
        {
            if (places[i] == None)
            {
                i++;
                continue;
            }

            // Pages that were written together share a block, whose count is then changed once.
            int block = (int)((uint)(places[i] - 1) / (uint)_blockPages);
            int start = block * _blockPages;
            int from = i;
            do
            {
                logical[places[i] - 1] = None;
                places[i] = None;
                i++;
            } while (i < places.Length && (uint)(places[i] - 1 - start) < (uint)_blockPages);

            LivePages -= i - from;
            _live[block] -= i - from;
            if (_live[block] == 0 && _erasesEmptyBlocks)
            {
                Erase(block);
            }
        }
    }

    private void Append(Frontier frontier, int first, int count)
    {
        int next = frontier.Next;
        Span<int> logical = _logical.AsSpan(next, count);
        Span<int> physical = _physical.AsSpan(first, count);
        for (int i = 0; i < logical.Length; i++)
        {
            logical[i] = first + i + 1;
            physical[i] = next + i + 1;
        }

        frontier.Next += count;
        _live[frontier.Block] += count;
    }

    private void MakeRoom()
    {
        Seal(_host);

        // With one frontier, a victim's pages go to the block just opened, which is empty and so can take them all.
        while (_copies != _host && FreeBlocks <= _reserve)
        {
            Collect();
        }

        Open(_host);
        if (FreeBlocks < _reserve)
        {
            Collect();
        }
    }

    private void Collect()
    {
        int victim = ChooseVictim();
        CopiedPages += _live[victim];
        PictureRow? before = Watcher is null ? null : Draw("erased", victim);
        CopyLivePages(victim);
        Watcher?.Invoke(
            new Picture(
                $"flash GC copies {_live[victim]} of a block's {_blockPages} pages",
                [before!, Draw("filling", _copies.Block)]
            )
            {
                Whole = [DrawAll(victim)],
            }
        );
        Erase(victim);
    }

    private void CopyLivePages(int block)
    {
        int first = block * _blockPages;
        int end = first + _blockPages;
        for (int place = first; place < end; place++)
        {
            if (_logical[place] == None)
            {
                continue;
            }

            if (_copies.IsFull)
            {
                Seal(_copies);
                Open(_copies);
            }

            Append(_copies, _logical[place] - 1, 1);
            _logical[place] = None;
        }
    }

    // A plug-in's mistake would corrupt the map, or make a write wait for ever.
    private int ChooseVictim()
    {
        var blocks = new EraseBlocks(_live, _touched, _blockPages);
        int victim = _gc.Victim(blocks);
        if (victim < 0 || victim >= _touched || !blocks.IsSealed(victim))
        {
            throw new CaseStoppedException(Status.Unsupported, "The flash GC policy chose a block that is not sealed.");
        }

        // FIFO may pass every block once before it finds a dead page, and a random choice may take several times that.
        const int MostPasses = 32;
        _fullVictimsInARow = _live[victim] == _blockPages ? _fullVictimsInARow + 1 : 0;
        if (_fullVictimsInARow / MostPasses > _touched)
        {
            throw new CaseStoppedException(
                Status.Unsupported,
                "The flash GC policy only chooses blocks that free no page."
            );
        }

        return victim;
    }

    private PictureRow Draw(string label, int block)
    {
        if (block < 0)
        {
            return new PictureRow(label, []);
        }

        int first = block * _blockPages;
        int end =
            block == _copies.Block ? _copies.Next
            : block == _host.Block ? _host.Next
            : first + _blockPages;
        string[] names = [.. _logical[first..end].Select(page => page == None ? PictureRow.Dead : $"{page - 1}")];
        return new PictureRow(label, [names]);
    }

    private PictureRow DrawAll(int victim)
    {
        IReadOnlyList<string> Pages(int block) =>
            block == victim || _erased.Contains(block) ? [] : Draw("", block).Boxes[0];
        return new PictureRow("all blocks", [.. Enumerable.Range(0, _touched).Select(Pages)]);
    }

    private void Seal(Frontier frontier)
    {
        if (frontier.Block < 0)
        {
            return;
        }

        _live[frontier.Block] -= NotSealed;
        _gc.Sealed(frontier.Block);
        if (_live[frontier.Block] == 0 && _erasesEmptyBlocks)
        {
            Erase(frontier.Block);
        }
    }

    private void Open(Frontier frontier)
    {
        if (!_erased.TryPop(out int block))
        {
            block = _touched++;
            _untouched--;
            Arrays.Reserve(ref _logical, checked(_touched * _blockPages));
            if (block == _live.Length)
            {
                Arrays.Reserve(ref _live, _touched);
                _live.AsSpan(block).Fill(NotSealed);
            }
        }

        frontier.Block = block;
        frontier.Next = block * _blockPages;
        frontier.End = (block + 1) * _blockPages;
    }

    private void Erase(int block)
    {
        _live[block] = NotSealed;
        _erased.Push(block);
    }

    /// <summary>An open block, and the next page to program in it.</summary>
    private sealed class Frontier
    {
        public int Block { get; set; } = -1;

        public int Next { get; set; }

        public int End { get; set; }

        public bool IsFull => Next == End;
    }
}
