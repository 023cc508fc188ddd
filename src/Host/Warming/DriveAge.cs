using IndexSim.Core;

namespace IndexSim.Host.Warming;

/// <summary>Follows a drive through one stage of a warm-up, to tell when it has been written enough.</summary>
internal sealed class DriveAge(Device device)
{
    // Assumed: erased space comes and goes by less than this share of a drive as files are written and deleted.
    private const double Margin = 0.05;

    private readonly long _storedBefore = device.BytesOnMembers;
    private long _lastRoom = device.BytesBeforeGc;

    /// <summary>Whether its free space has been filled, and all of it rewritten, since the stage began.</summary>
    public bool IsAged => device.BytesOnMembers - _storedBefore >= device.BytesToAge;

    /// <summary>
    /// Ends a round, and returns whether so many more like it would still leave the drive's garbage collector idle.
    /// That is so if files die in whole erase blocks, and more writing then changes nothing in the drive.
    /// </summary>
    public bool StaysClearOfGc(int rounds)
    {
        long room = device.BytesBeforeGc;
        long used = Math.Max(0, _lastRoom - room);
        _lastRoom = room;
        return room - (rounds * used) > Margin * device.Capacity;
    }
}
