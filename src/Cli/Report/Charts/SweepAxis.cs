using System.Globalization;
using IndexSim.Core;
using IndexSim.Studies;
using OxyPlot.Axes;

namespace IndexSim.Cli;

/// <summary>
/// Where a sweep's values lie along an axis. The ticks are the values as the user wrote them, units and all.
/// </summary>
internal sealed class SweepAxis
{
    private readonly string _path;
    private readonly Dictionary<string, double> _places;

    public SweepAxis(string path, IReadOnlyList<string> values)
    {
        // "400B" is a size or a count, and "5m" a count or a time: the first reading that suits every value is taken.
        Unit[] units = path.EndsWith("size", StringComparison.OrdinalIgnoreCase)
            ? [Unit.Bytes, Unit.Count]
            : [Unit.Count, Unit.Share, Unit.Bytes, Unit.BytesPerSecond];
        double[]? numbers = units
            .Select(unit => Read(values, text => Quantity.Read(text, unit)))
            .FirstOrDefault(read => read is not null)
            ?? Read(values, text => text == "0" ? 0 : Quantity.ReadDuration(text).Seconds);
        _path = path;
        IsNumeric = numbers is not null;
        IsLog = numbers is not null && IsGeometric([.. numbers.Order()]);
        _places = values
            .Index()
            .ToDictionary(
                value => value.Item,
                value =>
                    numbers is null ? value.Index
                    : IsLog ? Math.Log(numbers[value.Index])
                    : numbers[value.Index]
            );
    }

    public bool IsNumeric { get; }

    public bool IsLog { get; }

    public double this[string value] => _places[value];

    public Axis Draw()
    {
        double least = _places.Values.Min();
        double most = _places.Values.Max();
        double span = most > least ? most - least : 1;
        double margin = IsNumeric ? span * 0.04 : 0.5;

        // About 70 letters fit under the plot. Names are turned to fit, since none can be guessed from its neighbours.
        int longest = Math.Min(_places.Keys.Max(value => Label(value).Length), 20) + 1;
        bool isTurned = !IsNumeric && longest * _places.Count > 70;
        double gap = IsNumeric ? span * longest / 60 : span / 30;
        var labels = new OrderedDictionary<double, string>();
        foreach (
            (string value, double place) in _places
                .OrderBy(one => one.Value)
                .Where(one => labels.Count == 0 || one.Value - labels.GetAt(labels.Count - 1).Key >= gap)
        )
        {
            labels[place] = Plot.Text(Label(value), 20);
        }

        var axis = new Ticks([.. labels.Keys])
        {
            Minimum = least - margin,
            Maximum = most + margin,
            Angle = isTurned ? -45 : 0,
            LabelFormatter = place => labels.GetValueOrDefault(place, ""),
        };
        string[] notes =
        [
            .. _path.EndsWith(".rate", StringComparison.Ordinal) ? ["ops/s"] : Array.Empty<string>(),
            .. IsLog ? ["log scale"] : Array.Empty<string>(),
        ];
        return Plot.Styled(
            axis,
            AxisPosition.Bottom,
            notes.Length > 0 ? $"{_path} ({string.Join(", ", notes)})" : _path
        );
    }

    // A range that is cut into equal steps gives values such as 843.58974359.
    private static string Label(string value) =>
        value.Length > 8
        && value.Contains('.', StringComparison.Ordinal)
        && double.TryParse(value, CultureInfo.InvariantCulture, out double number)
            ? Figure.Number(number)
            : value;

    private static double[]? Read(IReadOnlyList<string> values, Func<string, double> read)
    {
        try
        {
            return [.. values.Select(read)];
        }
        catch (FormatException)
        {
            return null;
        }
    }

    // Whether the values are more evenly spaced as logarithms.
    private static bool IsGeometric(double[] sorted)
    {
        static double WidestGap(double[] places) =>
            places.Zip(places.Skip(1), (low, high) => high - low).Max() / (places[^1] - places[0]);
        return sorted is [> 0, _, _, ..]
            && sorted[^1] >= 4 * sorted[0]
            && WidestGap([.. sorted.Select(value => Math.Log(value))]) < WidestGap(sorted);
    }

    private sealed class Ticks(double[] ticks) : LinearAxis
    {
        public override void GetTickValues(
            out IList<double> majorLabelValues,
            out IList<double> majorTickValues,
            out IList<double> minorTickValues
        )
        {
            majorLabelValues = ticks;
            majorTickValues = ticks;
            minorTickValues = [];
        }
    }
}
