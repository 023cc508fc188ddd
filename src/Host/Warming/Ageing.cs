using IndexSim.Core;

namespace IndexSim.Host.Warming;

/// <summary>
/// The first stage of a warm-up. It overwrites rows with no clock, until the structure has forgotten how it was loaded
/// and the drive has been rewritten.
/// </summary>
internal sealed class Ageing(Machine machine, PhaseState phase)
{
    // The overwrites that the engine asks for are spread over this many rounds.
    private const int FewestRounds = 4;

    // A tiered LSM's cycle is longer than a round, so its rounds may never agree. This many are assumed to do.
    private const int EnoughRounds = 8;

    // Ageing gives up on the drive after this many overwrites a row. The value is assumed.
    private const int MostOverwrites = 12;

    // A structure that needs no ageing rewrites this share of its rows in a round, for the drive's sake. Assumed.
    private const double ShareForDrive = 0.1;

    // A round is watched in this many parts, to see whether its figures have levelled off.
    private const int PartsPerRound = 4;

    private readonly DriveAge _drive = new(machine.Device);
    private readonly Plateau _plateau = new();
    private readonly Tally _unmeasured = new();

    /// <summary>Returns false if it gave up on the drive.</summary>
    public bool Run()
    {
        long total = 0;
        AgeingCost last = default;
        for (int round = 1; round <= EnoughRounds || total < MostOverwrites * machine.Rows; round++)
        {
            long writes = RoundLength();
            total += writes;
            if (RunRound(writes) is not { } cost)
            {
                return true;
            }

            bool agrees = WarmUp.Agree(cost.Written, last.Written) && WarmUp.Agree(cost.Space, last.Space);
            bool isSteady = round >= EnoughRounds || (round >= FewestRounds && agrees);
            if (isSteady && _drive.IsAged)
            {
                return true;
            }

            last = cost;
        }

        return false;
    }

    private long RoundLength()
    {
        double share = machine.Spec.Engine.OverwritesToAge(machine.Spec.Data) / FewestRounds;
        long shareOfRows = (long)Math.Ceiling(share * machine.Rows);
        long halfCycle = Math.Min(phase.WritesPerCycle / 2, 2 * machine.Rows);
        long writes = Math.Max(shareOfRows, halfCycle);
        return writes > 0 || _drive.IsAged ? writes : (long)Math.Ceiling(ShareForDrive * machine.Rows);
    }

    // Returns null if the ageing is complete before the round is.
    private AgeingCost? RunRound(long writes)
    {
        bool mayEndEarly =
            machine.Spec.Engine.Planner(machine.Spec.Data).AgesSmoothly
            && Plateau.CanTell(writes / PartsPerRound, phase.WritesPerCycle);
        AgeingCost round = default;
        for (int number = 1; number <= PartsPerRound; number++)
        {
            AgeingCost part = Overwrite((writes * number / PartsPerRound) - round.Writes);
            round += part;
            _plateau.Add(part);
            if (mayEndEarly && _plateau.IsReached && _drive.IsAged)
            {
                return null;
            }
        }

        return round;
    }

    private AgeingCost Overwrite(long writes)
    {
        long mediaBefore = MediaBytes();
        double space = 0;
        for (long i = 0; i < writes; i++)
        {
            space += OverwriteOne();
        }

        return new AgeingCost(writes, MediaBytes() - mediaBefore, space);
    }

    // Returns the space in use afterwards.
    private long OverwriteOne()
    {
        machine.Steps.Begin(_unmeasured, null);
        phase.Workload.Overwrite();
        machine.FinishJobs();
        return machine.Space.Bytes;
    }

    private long MediaBytes() => machine.Device.BytesProgrammed ?? machine.Device.BytesOnMembers;
}

/// <summary>So many overwrites, the bytes that they sent to the media, and the space in use summed over them.</summary>
internal readonly record struct AgeingCost(long Writes, double MediaBytes, double SpaceSum)
{
    /// <summary>The bytes that reached the media for each write.</summary>
    public double Written => Writes == 0 ? 0 : MediaBytes / Writes;

    /// <summary>The mean space in use.</summary>
    public double Space => Writes == 0 ? 0 : SpaceSum / Writes;

    public static AgeingCost operator +(AgeingCost a, AgeingCost b) =>
        new(a.Writes + b.Writes, a.MediaBytes + b.MediaBytes, a.SpaceSum + b.SpaceSum);
}
