namespace IndexSim.Devices.Flash;

/// <summary>
/// Gathers writes to indirection units that are larger than a page. When a unit leaves the buffer, the pages of it that
/// were not written meanwhile are read and programmed again, so small random writes are dear and sequential ones are
/// not.
/// </summary>
internal sealed class UnitBuffer(FlashMap map, int unitPages)
{
    // The number is assumed.
    private const int BufferedUnits = 64;

    // Each unit has one place that it can take.
    private readonly (int Unit, ulong Written)[] _units = new (int, ulong)[BufferedUnits];

    public void Add(int first, int count)
    {
        for (int page = first; page < first + count; page++)
        {
            (int unit, int place) = Math.DivRem(page, unitPages);
            ref (int Unit, ulong Written) buffered = ref _units[unit % _units.Length];
            if (buffered.Unit != unit)
            {
                Complete(buffered.Unit, buffered.Written);
                buffered = (unit, 0);
            }

            buffered.Written |= 1UL << place;
        }
    }

    private void Complete(int unit, ulong written)
    {
        if (written == 0)
        {
            return;
        }

        for (int place = 0; place < unitPages; place++)
        {
            if ((written & (1UL << place)) == 0)
            {
                map.Copy((unit * unitPages) + place);
            }
        }
    }
}
