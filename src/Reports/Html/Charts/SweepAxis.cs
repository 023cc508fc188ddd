using System.Globalization;
using IndexSim.Core;
using IndexSim.Reports.Documents;
using IndexSim.Studies;
using OxyPlot.Axes;

namespace IndexSim.Reports.Html.Charts;

/// <summary>
/// Where a sweep's values lie along an axis. The ticks are the values as the user wrote them, units and all.
/// </summary>
internal sealed class SweepAxis
{
    private readonly string _path;
    private readonly Dictionary<string, double> _places = [];

    public SweepAxis(string path, IReadOnlyList<string> values)
    {
        double[]? numbers = Numbers(path, values);
        _path = path;
        IsNumeric = numbers is not null;
        IsLog = numbers is not null && IsGeometric([.. numbers.Order()]);
        foreach ((int index, string value) in values.Index())
        {
            double number = numbers?[index] ?? index;
            _places[value] = IsLog ? Math.Log(number) : number;
        }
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
        foreach ((string value, double place) in _places.OrderBy(one => one.Value))
        {
            bool hasRoom = labels.Count == 0 || place - labels.GetAt(labels.Count - 1).Key >= gap;
            if (hasRoom)
            {
                labels[place] = Plot.Text(Label(value), 20);
            }
        }

        var axis = new Ticks([.. labels.Keys])
        {
            Minimum = least - margin,
            Maximum = most + margin,
            Angle = isTurned ? -45 : 0,
            LabelFormatter = place => labels.GetValueOrDefault(place, ""),
        };
        return Plot.Styled(axis, AxisPosition.Bottom, Title());
    }

    private string Title()
    {
        List<string> notes = [];
        if (_path.EndsWith(".rate", StringComparison.Ordinal))
        {
            notes.Add("ops/s");
        }

        if (IsLog)
        {
            notes.Add("log scale");
        }

        return notes.Count > 0 ? $"{_path} ({string.Join(", ", notes)})" : _path;
    }

    // "400B" is a size or a count, and "5m" a count or a time: the first reading that suits every value is taken.
    private static double[]? Numbers(string path, IReadOnlyList<string> values)
    {
        Unit[] units = path.EndsWith("size", StringComparison.OrdinalIgnoreCase)
            ? [Unit.Bytes, Unit.Count]
            : [Unit.Count, Unit.Share, Unit.Bytes, Unit.BytesPerSecond];
        foreach (Unit unit in units)
        {
            if (Read(values, text => Quantity.Read(text, unit)) is { } numbers)
            {
                return numbers;
            }
        }

        return Read(values, text => text == "0" ? 0 : Quantity.ReadDuration(text).Seconds);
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
