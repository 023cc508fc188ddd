using IndexSim.Core;

namespace IndexSim.Studies.Planning;

/// <summary>The rows and the rate in each month from now. They follow the plan, and then the yearly growth.</summary>
internal sealed class Growth
{
    public const int MostMonths = 1200;

    private readonly Path _rows;
    private readonly Path _rate;

    /// <param name="needs">The requirements, with today's rate in them.</param>
    /// <param name="rows">Today's rows.</param>
    /// <param name="origin">Where the requirements were written.</param>
    /// <exception cref="InputException">The plan's times cannot be read.</exception>
    public Growth(Requirements needs, long rows, Origin origin)
    {
        if (needs.Start is not null && CalendarMonth.Name(needs, 0) is null)
        {
            throw new InputException(origin, "Write requirements.start as a year and a month, such as \"2027-01\".");
        }

        (double Month, Milestone Step)[] plan = [.. needs.Plan.Select(step => (MonthOf(step, needs, origin), step))];
        if (plan.DistinctBy(one => one.Month).Count() < plan.Length)
        {
            throw new InputException(origin, "Two entries of requirements.plan are for one month. Join them.");
        }

        (double, double)[] Known(double today, Func<Milestone, double?> figure) =>
            [
                (0, today),
                .. from one in plan
                where figure(one.Step) is not null
                orderby one.Month
                select (one.Month, figure(one.Step)!.Value),
            ];
        _rows = new Path(Known(rows, step => step.Rows), needs.Growth);
        _rate = new Path(Known(needs.Rate!.Value, step => step.Rate), needs.RateGrowth);
        End = 12 * (needs.Period / Duration.Year);
        Turns = [.. _rows.Peaks(End).Union(_rate.Peaks(End))];
    }

    /// <summary>The length of the period, in months.</summary>
    public double End { get; }

    /// <summary>The last whole month that a forecast shows.</summary>
    public int LastMonth => Math.Max(1, (int)Math.Round(End));

    /// <summary>The months within the period after which the rows or the rate fall again.</summary>
    public IReadOnlyList<double> Turns { get; }

    public double MostRows => Turns.Append(0).Append(End).Max(RowsAt);

    public double MostRate => Turns.Append(0).Append(End).Max(RateAt);

    public double RowsAt(double month) => Math.Round(_rows.At(month));

    public double RateAt(double month) => _rate.At(month);

    /// <summary>Text that is the same for two histories exactly when they are.</summary>
    public string Fingerprint() => $"{_rows.Fingerprint()} {_rate.Fingerprint()} {End}";

    private static double MonthOf(Milestone step, Requirements needs, Origin origin)
    {
        double? month = step.Month ?? CalendarMonth.Between(needs.Start, step.Date);
        string? problem = step switch
        {
            { Rows: null, Rate: null } => "has neither rows nor a rate",
            { Month: not null, Date: not null } or { Month: null, Date: null } => "needs either a month or a date",
            { Date: not null } when needs.Start is null => "has a date, so give this month as requirements.start",
            _ when month is null => $"has the date \"{step.Date}\". Write a year and a month, such as \"2027-06\"",
            _ when month <= 0 => $"has the date \"{step.Date}\", which is not after requirements.start",
            _ => null,
        };
        return problem is null
            ? month!.Value
            : throw new InputException(origin, $"An entry of requirements.plan {problem}.");
    }

    private sealed record Path((double Month, double Figure)[] Known, double YearlyGrowth)
    {
        public double At(double month)
        {
            (double Month, double Figure) before = Array.FindLast(Known, one => one.Month <= month);
            double elapsed = month - before.Month;
            int next = Array.FindIndex(Known, one => one.Month > month);
            if (next < 0)
            {
                return before.Figure * Math.Pow(1 + YearlyGrowth, elapsed / 12);
            }

            (double Month, double Figure) after = Known[next];
            return before.Figure * Math.Pow(after.Figure / before.Figure, elapsed / (after.Month - before.Month));
        }

        public IEnumerable<double> Peaks(double end) =>
            from i in Enumerable.Range(1, Math.Max(0, Known.Length - 2))
            where
                Known[i].Month < end && Known[i].Figure >= Known[i - 1].Figure && Known[i].Figure > Known[i + 1].Figure
            select Known[i].Month;

        public string Fingerprint() => $"{string.Join(' ', Known)} {YearlyGrowth}";
    }
}
