// Circuits for bounded model checking. Each raises `bad` in a state that it is asked about.

// Two queues that must agree: a ring buffer and a shift register.
module queues #(parameter WIDTH = 4) (input clk, push, pop, input [WIDTH-1:0] data, output bad);
  reg [WIDTH-1:0] ring [0:7];
  reg [8*WIDTH-1:0] shifter = 0;
  reg [2:0] head = 0, tail = 0;
  reg [3:0] count = 0;
  wire pushes = push && count < 8;
  wire pops = pop && count > 0;
  assign bad = count > 0 && ring[head] != shifter[(count - 1) * WIDTH +: WIDTH];
  always @(posedge clk) begin
    if (pushes) ring[tail] <= data;
    if (pushes) shifter <= {shifter, data};
    tail <= tail + pushes;
    head <= head + pops;
    count <= count + pushes - pops;
  end
endmodule

// A multiplier that shifts and adds, which must end with the product.
module serial #(parameter WIDTH = 4) (input clk, start, input [WIDTH-1:0] a, b, output bad);
  reg [WIDTH-1:0] left = 0, right = 0, sum = 0, product = 0;
  assign bad = right == 0 && sum != product;
  always @(posedge clk) begin
    left <= start ? a : left << 1;
    right <= start ? b : right >> 1;
    sum <= start ? 0 : sum + (right[0] ? left : 0);
    if (start) product <= a * b;
  end
endmodule

// A running sum of the last four inputs, which must equal their sum.
module window #(parameter WIDTH = 4) (input clk, input [WIDTH-1:0] data, output bad);
  reg [WIDTH-1:0] first = 0, second = 0, third = 0, fourth = 0, running = 0;
  wire [WIDTH-1:0] sum = first + second + third + fourth;
  assign bad = running != sum;
  always @(posedge clk) begin
    {first, second, third, fourth} <= {data, first, second, third};
    running <= running + data - fourth;
  end
endmodule

// A hash of two bits a step, and a value that it may reach.
module preimage #(parameter WIDTH = 8) (input clk, input [1:0] data, output bad);
  reg [WIDTH-1:0] state = 1;
  wire [WIDTH-1:0] target = 64'h9e3779b97f4a7c15;
  assign bad = state == target;
  always @(posedge clk) state <= ({state, state} >> 7) + (state ^ (state << 3) ^ data);
endmodule
