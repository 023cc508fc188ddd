using IndexSim.Studies.Reading;
using IndexSim.Studies.Running;

namespace IndexSim.Studies.Tuning;

/// <summary>
/// Tries a few moves of every knob side by side, and then makes those that gain, one after another. It goes round
/// again, since one move can make room for another.
/// </summary>
internal sealed class Climb(Bench bench, Panel panel, IReadOnlyList<Knob> knobs, Action<Trial> report)
{
    private const int MostRounds = 3;

    private readonly List<Trial> _path = [bench.Today];

    /// <summary>After the first round, new moves are tried only until this many drafts have run.</summary>
    public required int MostRuns { get; init; }

    private Trial Best => _path[^1];

    /// <summary>Today's setup, and then each one that beat the last.</summary>
    public IReadOnlyList<Trial> Run()
    {
        for (int round = 0; round < MostRounds; round++)
        {
            Trial start = Best;
            IEnumerable<Move> all = knobs.SelectMany(knob => MovesOf(knob, start.Setup));
            Move[] moves = [.. round == 0 ? all : all.OrderBy(move => move.IsLeap).Take(MostRuns - bench.Runs)];
            IEnumerable<Move> gaining = Survey(moves, start.Setup)
                .Where(one => one.Trial.Beats(start))
                .OrderBy(one => one.Trial.Loss)
                .Select(one => one.Move);
            foreach (Move move in gaining.DistinctBy(move => move.Knob))
            {
                Make(move);
                report(Best);
            }

            if (ReferenceEquals(start, Best))
            {
                break;
            }
        }

        return _path;
    }

    // A leap that goes further than can be judged is tried again, a rung shorter.
    private List<(Move Move, Trial Trial)> Survey(Move[] moves, Setup start)
    {
        List<(Move Move, Trial Trial)> tried = [.. moves.Zip(bench.Try([.. moves.Select(move => move.From(start))]))];
        Move[] shorter =
        [
            .. tried
                .Where(one => one.Move is { IsLeap: true, Values.Count: > 1 } && double.IsInfinity(one.Trial.Loss))
                .Select(one => one.Move.Shorter()),
        ];
        return shorter.Length == 0 ? tried : [.. tried, .. Survey(shorter, start)];
    }

    // The largest value is tried as well as the neighbours, since a step from a size that is far too small gains
    // nothing.
    private IEnumerable<Move> MovesOf(Knob knob, Setup start)
    {
        Rungs rungs = panel.RungsOf(knob, start);
        List<Move> moves = [.. rungs.Others.Select(value => new Move(knob, [value]))];
        moves.AddRange(
            new[] { rungs.Above, rungs.Below }.Where(way => way.Count > 0).Select(way => new Move(knob, way))
        );
        if (rungs.Above.Count == 0)
        {
            return moves;
        }

        var leap = new Move(knob, rungs.Above) { IsLeap = true };
        Knob? partner = knobs.FirstOrDefault(other =>
            other.Dial.Setting == knob.Dial.Partner && other.Family == knob.Family
        );
        if (partner is not null && panel.RungsOf(partner, leap.From(start)).Above is { Count: > 0 } values)
        {
            moves.Add(leap with { Along = new Move(partner, values) { IsLeap = true } });
        }

        return rungs.Above.Count > 1 ? moves.Append(leap) : moves;
    }

    private void Make(Move move)
    {
        if (!move.IsLeap)
        {
            Walk(move);
        }
        else if (bench.Try(move.From(Best.Setup)) is var largest && largest.Beats(Best))
        {
            Trial least = Moderate(largest, move, largest);
            _path.Add(move.Along is null ? least : Moderate(least, move.Along, largest));
        }
    }

    // Goes on in one direction for as long as each step gains.
    private void Walk(Move move)
    {
        foreach (Node value in move.Values)
        {
            Trial next = bench.Try(Best.Setup.With(move.Knob, value));
            if (!next.Beats(Best))
            {
                return;
            }

            _path.Add(next);
        }
    }

    // The least value that does about as well as the largest.
    private Trial Moderate(Trial start, Move move, Trial largest)
    {
        Trial At(int rung) => bench.Try(start.Setup.With(move.Knob, move.Values[rung]));
        bool WillDo(int rung) => !largest.Beats(At(rung)) && At(rung).Beats(Best);
        return At(Bisection.First(-1, move.Values.Count - 1, WillDo));
    }

    /// <summary>A knob, and its values in one direction. A step goes to the first, and a leap to the last.</summary>
    private sealed record Move(Knob Knob, IReadOnlyList<Node> Values)
    {
        public bool IsLeap { get; init; }

        /// <summary>A partner's leap that is made with it.</summary>
        public Move? Along { get; init; }

        public Move Shorter() =>
            this with
            {
                Values = [.. Values.Take(Math.Max(1, Values.Count - 1))],
                Along = Along?.Shorter(),
            };

        public Setup From(Setup start) => (Along?.From(start) ?? start).With(Knob, IsLeap ? Values[^1] : Values[0]);
    }
}
