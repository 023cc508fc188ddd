using IndexSim.Core;

namespace IndexSim.Devices.Flash;

/// <summary>
/// The dies and the write buffer in front of them. Each die has a backlog of programs, GC copies and erases. A read
/// goes ahead of that backlog once the slice in progress ends, and pushes the rest back.
/// </summary>
internal sealed class Dies(FlashTiming timing, long slcCache) : Resource("dies", timing.Dies)
{
    private readonly Die[] _dies = new Die[timing.Dies];

    // When each slot of the write buffer has been programmed and comes free, in the order in which they fill.
    private readonly Duration[] _slotFreeAt = new Duration[timing.Dies * FlashTiming.BufferDepth];
    private int _slot;
    private long _slotBytes;
    private double _slotCopies;

    /// <summary>When everything now in the write buffer will have been programmed.</summary>
    public Duration BufferEmptyAt { get; private set; }

    /// <summary>
    /// Senses <paramref name="units"/> read units on consecutive dies, and returns when the last is done.
    /// </summary>
    public Duration Read(Duration arrival, int firstDie, int units)
    {
        Duration done = arrival;
        int number = firstDie;
        for (int i = 0; i < units; i++)
        {
            ref Die die = ref _dies[number];
            Duration start = Duration.Max(arrival, die.ReadsEnd);
            if (die.BacklogEnd > start)
            {
                start = InterruptBacklog(ref die, start, followsRead: arrival <= die.ReadsEnd);
            }

            die.ReadsEnd = start + timing.Sense;
            done = Duration.Max(done, die.ReadsEnd);
            number = number + 1 == _dies.Length ? 0 : number + 1;
        }

        Busy += new Duration(timing.Sense.Nanoseconds * units);
        return done;
    }

    /// <summary>
    /// Buffers host bytes that bring <paramref name="copies"/> bytes of GC with them, and returns when the last has a
    /// slot.
    /// </summary>
    public Duration Write(Duration arrival, long bytes, double copies)
    {
        double copiesPerByte = copies / bytes;
        while (bytes > 0)
        {
            long taken = Math.Min(bytes, FlashTiming.ProgramUnit - _slotBytes);
            arrival = Duration.Max(arrival, _slotFreeAt[_slot]);
            bytes -= taken;
            _slotBytes += taken;
            _slotCopies += taken * copiesPerByte;
            if (_slotBytes == FlashTiming.ProgramUnit)
            {
                ProgramSlot(arrival);
            }
        }

        return arrival;
    }

    // Returns when the read starts. One that follows another read finds the backlog suspended already.
    private Duration InterruptBacklog(ref Die die, Duration start, bool followsRead)
    {
        if (!followsRead)
        {
            bool isErasing = start < die.EraseEnd && start >= die.EraseEnd - timing.Erase;
            Duration slice = isErasing ? timing.EraseSlice : timing.ProgramSlice;
            start += (die.BacklogEnd - start) % slice;
        }

        die.BacklogEnd += timing.Sense;
        if (die.EraseEnd > start)
        {
            die.EraseEnd += timing.Sense;
        }

        return start;
    }

    private void ProgramSlot(Duration time)
    {
        ref Die die = ref _dies[_slot % _dies.Length];
        double copies = _slotCopies / FlashTiming.ProgramUnit;
        Duration dieFreeAt = Duration.Max(die.BacklogEnd, die.ReadsEnd);
        Duration start = Duration.Max(time, dieFreeAt);
        _slotFreeAt[_slot] = start + HostProgram(ref die, idle: start - dieFreeAt);
        BufferEmptyAt = Duration.Max(BufferEmptyAt, _slotFreeAt[_slot]);
        die.BacklogEnd = _slotFreeAt[_slot] + (timing.Program * (copies * FlashGeometry.CopyCost));

        // One real erase for each real block programmed, however small the miniature's GC unit is.
        die.Programs += 1 + copies;
        while (die.Programs >= FlashTiming.ProgramsPerErase)
        {
            die.BacklogEnd += timing.Erase;
            die.EraseEnd = die.BacklogEnd;
            die.Programs -= FlashTiming.ProgramsPerErase;
        }

        Busy += die.BacklogEnd - start;
        _slot = (_slot + 1) % _slotFreeAt.Length;
        _slotBytes = 0;
        _slotCopies = 0;
    }

    // An idle die moves data out of its share of the SLC cache at the native rate.
    private Duration HostProgram(ref Die die, Duration idle)
    {
        die.SlcUnits = Math.Max(0, die.SlcUnits - (idle / timing.Program));
        double slcUnitsPerDie = (double)slcCache / FlashTiming.ProgramUnit / _dies.Length;
        double cached = Math.Min(1, slcUnitsPerDie - die.SlcUnits);
        die.SlcUnits += cached;
        return (timing.SlcProgram * cached) + (timing.Program * (1 - cached));
    }

    private struct Die
    {
        public Duration ReadsEnd;
        public Duration BacklogEnd;
        public Duration EraseEnd;
        public double Programs;
        public double SlcUnits;
    }
}
