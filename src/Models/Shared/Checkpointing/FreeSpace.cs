using IndexSim.Core;

namespace IndexSim.Models.Shared.Checkpointing;

/// <summary>
/// Gives out runs of a file's allocation units by best fit, and joins freed neighbours. The file grows when no run
/// fits.
/// </summary>
internal sealed class FreeSpace
{
    private const int None = -1;

    // Each length has its own list of free runs, and all from this length up share the last.
    private const int LongRun = 128;

    private readonly int[] _lists = [.. Enumerable.Repeat(None, LongRun + 1)];

    // A free run's length is noted at both its ends, and its links at its start.
    private (int Free, int Previous, int Next)[] _units = new (int, int, int)[1];

    public int Length { get; private set; }

    public int FreeUnits { get; private set; }

    public int Take(int units)
    {
        for (int list = Math.Min(units, LongRun); list <= LongRun; list++)
        {
            for (int start = _lists[list]; start != None; start = _units[start].Next)
            {
                int spare = _units[start].Free - units;
                if (spare >= 0)
                {
                    Unlink(start);
                    Link(start + units, spare);
                    return start;
                }
            }
        }

        Length += units;
        Arrays.Reserve(ref _units, Length + 1);
        return Length - units;
    }

    public void Give(int start, int units)
    {
        int before = start == 0 ? 0 : _units[start - 1].Free;
        int after = _units[start + units].Free;
        if (before > 0)
        {
            Unlink(start - before);
        }

        if (after > 0)
        {
            Unlink(start + units);
        }

        Link(start - before, before + units + after);
    }

    private void Link(int start, int units)
    {
        if (units == 0)
        {
            return;
        }

        ref int first = ref _lists[Math.Min(units, LongRun)];
        _units[start] = (units, None, first);
        _units[start + units - 1].Free = units;
        if (first != None)
        {
            _units[first].Previous = start;
        }

        first = start;
        FreeUnits += units;
    }

    private void Unlink(int start)
    {
        (int units, int previous, int next) = _units[start];
        if (previous == None)
        {
            _lists[Math.Min(units, LongRun)] = next;
        }
        else
        {
            _units[previous].Next = next;
        }

        if (next != None)
        {
            _units[next].Previous = previous;
        }

        _units[start].Free = 0;
        _units[start + units - 1].Free = 0;
        FreeUnits -= units;
    }
}
