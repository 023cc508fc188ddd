using IndexSim.Core;

namespace IndexSim.Devices;

/// <summary>
/// The page map and garbage collector. Host writes and GC copies are appended to one open erase block; when the free blocks
/// fall to the reserve, a victim's live pages are copied out and it is erased. Wear levelling is left out.
/// </summary>
/// <remarks>Both tables grow on demand, so a large drive with little on it takes little memory.</remarks>
internal sealed class FlashMap : ISelfChecking
{
    // Both tables hold a page number plus one, so that a fresh array means "none".
    private const int None = 0;

    // Added to the live count of a block that is open or erased, so that greedy GC never picks it.
    private const int NotSealed = 1 << 30;

    private readonly int _blockPages;
    private readonly int _reserve;
    private readonly FlashGc _gc;
    private readonly Stack<int> _erased = new();
    private readonly Queue<int> _oldestFirst = new();
    private int[] _physical = [];
    private int[] _logical = [];
    private int[] _live = [];
    private long _untouched;
    private int _touched;
    private int _open = -1;
    private int _next;
    private int _end;

    public FlashMap(long blocks, int blockPages, int reserve, FlashGc gc)
    {
        (_untouched, _blockPages, _reserve, _gc) = (blocks, blockPages, reserve, gc);
        Pages = blocks * blockPages;
    }

    public long Pages { get; }

    public int BlockPages => _blockPages;

    public long LivePages { get; private set; }

    public long HostPages { get; private set; }

    public long CopiedPages { get; private set; }

    public void Write(int first, int count)
    {
        Arrays.Reserve(ref _physical, first + count);
        for (int page = first; page < first + count; page++)
        {
            Invalidate(page);
            while (_next == _end)
            {
                MakeRoom();
            }

            Append(page);
        }

        LivePages += count;
        HostPages += count;
    }

    public void Trim(int first, int count)
    {
        for (int page = first; page < Math.Min(first + count, _physical.Length); page++)
        {
            Invalidate(page);
            _physical[page] = None;
        }
    }

    public void CheckInvariants()
    {
        int[] mapped = [.. Enumerable.Range(0, _physical.Length).Where(page => _physical[page] != None)];
        Invariant.Require(mapped.Length == LivePages, "live pages are counted");
        Invariant.Require(mapped.All(page => _logical[_physical[page] - 1] == page + 1), "the tables are inverses");
        Invariant.Require(
            Enumerable.Range(0, _touched).All(block => _live[block] % NotSealed == _blockPages - _logical.AsSpan(block * _blockPages, _blockPages).Count(None)),
            "blocks count their live pages");
    }

    private void Invalidate(int page)
    {
        int old = _physical[page] - 1;
        if (old < 0)
        {
            return;
        }

        LivePages--;
        _logical[old] = None;
        int block = (int)((uint)old / (uint)_blockPages);

        // Greedy GC would take an empty block first, so erasing it now changes nothing but the memory used.
        if (--_live[block] == 0 && _gc == FlashGc.Greedy)
        {
            Erase(block);
        }
    }

    private void Append(int page)
    {
        _logical[_next] = page + 1;
        _physical[page] = ++_next;
        _live[_open]++;
    }

    private void MakeRoom()
    {
        OpenBlock();
        if (_erased.Count + _untouched >= _reserve)
        {
            return;
        }

        // The block just opened is empty, so any victim fits in it.
        int victim = _gc == FlashGc.Fifo ? _oldestFirst.Dequeue() : Array.IndexOf(_live, _live.Min());
        CopiedPages += _live[victim];
        foreach (ref int page in _logical.AsSpan(victim * _blockPages, _blockPages))
        {
            if (page != None)
            {
                Append(page - 1);
                page = None;
            }
        }

        Erase(victim);
    }

    private void OpenBlock()
    {
        if (_open >= 0)
        {
            _live[_open] -= NotSealed;
            if (_gc == FlashGc.Fifo)
            {
                _oldestFirst.Enqueue(_open);
            }
            else if (_live[_open] == 0)
            {
                Erase(_open);
            }
        }

        if (!_erased.TryPop(out _open))
        {
            _open = _touched++;
            _untouched--;
            Arrays.Reserve(ref _logical, checked(_touched * _blockPages));
            if (_open == _live.Length)
            {
                Arrays.Reserve(ref _live, _touched);
                _live.AsSpan(_open).Fill(NotSealed);
            }
        }

        _next = _open * _blockPages;
        _end = _next + _blockPages;
    }

    private void Erase(int block)
    {
        _live[block] = NotSealed;
        _erased.Push(block);
    }
}
